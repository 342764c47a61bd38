#pragma once

#include "backend/buffer.hpp"
#include "opencl/api.hpp"

#include <yoke/memory.hpp>

#include <functional>
#include <memory>

namespace yoke::opencl {

class Context;

class Buffer : public backend::Buffer {
public:
    /// `release`, if any, runs once this object has let go of `memory`. What it holds lives until then.
    Buffer(cl::Buffer memory, void* host, std::function<void()> release) noexcept
        : memory_{std::move(memory)}, host_{static_cast<std::byte*>(host)}, release_{std::move(release)} {}
    ~Buffer() override;

    [[nodiscard]] void* native() const noexcept override { return memory_(); }
    [[nodiscard]] std::byte* host() const noexcept override { return host_; }
    [[nodiscard]] std::unique_ptr<backend::Buffer> part(std::size_t offset, std::size_t bytes) override;
    [[nodiscard]] const cl::Buffer& handle() const noexcept { return memory_; }

private:
    cl::Buffer memory_;
    std::byte* host_;
    std::function<void()> release_;
};

std::unique_ptr<Buffer> allocate(const Context& context, Memory memory, std::size_t bytes);

}  // namespace yoke::opencl
