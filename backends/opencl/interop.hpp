#pragma once

#include "backend/interop.hpp"
#include "opencl/api.hpp"
#include "opencl/device.hpp"

namespace yoke::opencl {

class Interop final : public backend::Interop {
public:
    Interop(cl::Context context, const Device& device) noexcept : context_{std::move(context)}, device_{device} {}

    [[nodiscard]] std::unique_ptr<backend::CommandQueue> adopt_queue(void* native, bool profiling) override;
    [[nodiscard]] std::unique_ptr<backend::Event> adopt_event(void* native) override;
    [[nodiscard]] std::unique_ptr<backend::Buffer> adopt_buffer(void* native, std::size_t bytes) override;
    [[nodiscard]] std::unique_ptr<backend::Buffer> register_host_memory(std::span<std::byte> bytes) override;

private:
    cl::Context context_;
    const Device& device_;
};

}  // namespace yoke::opencl
