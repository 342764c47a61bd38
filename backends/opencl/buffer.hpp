#pragma once

#include "backend/buffer.hpp"
#include "backend/queue.hpp"
#include "opencl/api.hpp"

#include <yoke/memory.hpp>

#include <functional>
#include <memory>

namespace yoke::opencl {

class Context;

class Buffer : public backend::Buffer {
public:
    /// `release`, if any, runs once this object has let go of `memory`. What it holds lives until then.
    Buffer(cl::Buffer memory, void* host, std::function<void()> release) noexcept;
    ~Buffer() override;

    [[nodiscard]] void* native() const noexcept override { return memory_(); }
    [[nodiscard]] std::byte* host() const noexcept override { return host_; }
    [[nodiscard]] backend::Location location() const noexcept override { return location_; }
    [[nodiscard]] std::unique_ptr<backend::Buffer> part(std::size_t offset, std::size_t bytes) override;
    [[nodiscard]] const cl::Buffer& handle() const noexcept { return memory_; }

    /// The same byte in the buffer that this one is part of, if any. Only kernels get a sub-buffer, as PoCL 3.1
    /// crashes on copying a box of one.
    [[nodiscard]] virtual backend::CopyEnd in_whole(const backend::CopyEnd& end) const noexcept { return end; }

private:
    cl::Buffer memory_;
    std::byte* host_;
    backend::Location location_;
    std::function<void()> release_;
};

/// A buffer that others made. `in_place` says that the device works in any host memory that the buffer was made over.
std::unique_ptr<Buffer> adopt(cl::Buffer memory, bool in_place);

std::unique_ptr<Buffer> allocate(const Context& context, Memory memory, std::size_t bytes);

}  // namespace yoke::opencl
