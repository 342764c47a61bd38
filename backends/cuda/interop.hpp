#pragma once

#include "backend/interop.hpp"
#include "cuda/driver.hpp"

namespace yoke::cuda {

class Interop final : public backend::Interop {
public:
    explicit Interop(CUcontext context) noexcept : context_{context} {}

    [[nodiscard]] std::unique_ptr<backend::CommandQueue> adopt_queue(void* native, bool profiling) override;
    [[nodiscard]] std::unique_ptr<backend::Event> adopt_event(void* native) override;
    [[nodiscard]] std::unique_ptr<backend::Buffer> adopt_buffer(void* native, std::size_t bytes) override;
    [[nodiscard]] std::unique_ptr<backend::Buffer> register_host_memory(std::span<std::byte> bytes) override;

private:
    CUcontext context_;
};

}  // namespace yoke::cuda
