#pragma once

#include "backend/buffer.hpp"
#include "cuda/device.hpp"
#include "cuda/driver.hpp"

#include <yoke/memory.hpp>

#include <functional>
#include <memory>

namespace yoke::cuda {

class Buffer final : public backend::Buffer {
public:
    /// `release`, if any, runs with the context current.
    Buffer(CUcontext context, CUdeviceptr address, void* host, std::function<void()> release) noexcept
        : context_{context}, address_{address}, host_{static_cast<std::byte*>(host)}, release_{std::move(release)} {}
    ~Buffer() override;

    [[nodiscard]] void* native() const noexcept override;
    [[nodiscard]] std::byte* host() const noexcept override { return host_; }
    [[nodiscard]] std::size_t alignment() const noexcept override;
    [[nodiscard]] backend::Location location() const noexcept override { return {nullptr, address_}; }
    [[nodiscard]] std::unique_ptr<backend::Buffer> part(std::size_t offset, std::size_t bytes) override;

    /// A reference, as a launch takes the address of each argument.
    [[nodiscard]] const CUdeviceptr& address() const noexcept { return address_; }

private:
    CUcontext context_;
    CUdeviceptr address_;
    std::byte* host_;
    std::function<void()> release_;
};

std::unique_ptr<Buffer> allocate(const Device& device, CUcontext context, Memory memory, std::size_t bytes);

}  // namespace yoke::cuda
