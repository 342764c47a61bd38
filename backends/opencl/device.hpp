#pragma once

#include "backend/device.hpp"
#include "common/vulkan_memory.hpp"
#include "opencl/api.hpp"
#include "opencl/dialect.hpp"
#include "opencl/quirks.hpp"

#include <string>
#include <string_view>

namespace yoke::opencl {

/// An environment variable in lower case, without the spaces around it. Empty if it is unset.
std::string setting(const char* variable);

class Device final : public backend::Device {
public:
    /// `position` is the device's index within its platform.
    Device(cl::Platform platform, cl::Device device, std::size_t position);

    [[nodiscard]] DeviceInfo describe() const override;
    [[nodiscard]] std::optional<std::size_t> free_memory() const override;
    [[nodiscard]] std::unique_ptr<backend::Context> create_context(void* native) const override;
    [[nodiscard]] std::optional<double> joules_used() const override;
    [[nodiscard]] MappedMemory mapped_memory() const override;
    [[nodiscard]] backend::Shortfalls shortfalls() const noexcept override;

    [[nodiscard]] const cl::Device& handle() const noexcept { return device_; }
    [[nodiscard]] const cl::Platform& platform() const noexcept { return platform_; }
    [[nodiscard]] bool has_extension(std::string_view name) const;
    [[nodiscard]] const Quirks& quirks() const noexcept { return quirks_; }
    [[nodiscard]] const Dialect& dialect() const noexcept { return dialect_; }
    [[nodiscard]] bool is_cpu() const;
    [[nodiscard]] bool can_round_division_correctly() const;
    [[nodiscard]] std::optional<backend::Uuid> uuid() const;
    [[nodiscard]] vulkan::Importer as_importer() const;
    [[nodiscard]] SharedMemory shared_memory() const noexcept { return shared_memory_; }

    /// Whether the device's memory is the host's, and each sees the other's writes without a command.
    [[nodiscard]] bool coherent_with_host() const;

private:
    [[nodiscard]] bool has_host_memory() const;
    [[nodiscard]] SharedMemory choose_shared_memory() const;
    [[nodiscard]] int simd_group_size() const;
    [[nodiscard]] DeviceLimits limits() const;
    [[nodiscard]] std::string unusable_reason() const;

    cl::Platform platform_;
    cl::Device device_;
    std::size_t position_;
    std::string extensions_;
    Quirks quirks_;
    SharedMemory shared_memory_;
    Dialect dialect_;
};

}  // namespace yoke::opencl
