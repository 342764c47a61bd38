#pragma once

#include "backend/device.hpp"
#include "cuda/driver.hpp"
#include "cuda/nvrtc.hpp"

namespace yoke::cuda {

class Device final : public backend::Device {
public:
    explicit Device(int ordinal);

    [[nodiscard]] DeviceInfo describe() const override;
    [[nodiscard]] std::optional<std::size_t> free_memory() const override;
    [[nodiscard]] std::unique_ptr<backend::Context> create_context(void* native) const override;
    [[nodiscard]] std::optional<double> joules_used() const override;
    [[nodiscard]] MappedMemory mapped_memory() const override;

    [[nodiscard]] CUdevice handle() const noexcept { return device_; }
    [[nodiscard]] const Toolchain& toolchain() const noexcept { return toolchain_; }
    [[nodiscard]] std::size_t local_memory() const;
    [[nodiscard]] bool integrated() const { return attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0; }
    [[nodiscard]] backend::Uuid uuid() const;

    /// The bytes that an allocation could have now. One of the device's contexts must be current.
    [[nodiscard]] std::size_t available_memory() const;
    [[nodiscard]] int attribute(CUdevice_attribute which) const;

private:
    [[nodiscard]] int architecture() const;

    int ordinal_;
    CUdevice device_ = 0;
    Toolchain toolchain_;
};

}  // namespace yoke::cuda
