#pragma once

#include "backend/interop.hpp"
#include "opencl/api.hpp"

namespace yoke::opencl {

class Interop final : public backend::Interop {
public:
    Interop(cl::Context context, cl::Device device) noexcept
        : context_{std::move(context)}, device_{std::move(device)} {}

    [[nodiscard]] std::unique_ptr<backend::CommandQueue> adopt_queue(void* native, bool profiling) override;
    [[nodiscard]] std::unique_ptr<backend::Event> adopt_event(void* native) override;
    [[nodiscard]] std::unique_ptr<backend::Buffer> adopt_buffer(void* native, std::size_t bytes) override;
    [[nodiscard]] std::unique_ptr<backend::Buffer> register_host_memory(std::span<std::byte> bytes) override;

private:
    cl::Context context_;
    cl::Device device_;
};

}  // namespace yoke::opencl
