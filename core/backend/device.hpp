#pragma once

#include "backend/context.hpp"
#include "backend/interface.hpp"

#include <yoke/device.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace yoke::backend {

/// Where the driver falls short, so that core goes round it.
struct Shortfalls {
    bool slow_to_zero = false;
    std::size_t largest_buffer = SIZE_MAX;    ///< That zeroing and boxes of several rows can address.
    bool searches_working_directory = false;  ///< For headers, whatever the compiler is told.
};

/// Lives until the process ends.
class Device : public Interface {
public:
    /// Core calls it once, and fills in `backend` and `mapped_memory`.
    [[nodiscard]] virtual DeviceInfo describe() const = 0;

    /// Empty if the driver cannot tell.
    [[nodiscard]] virtual std::optional<std::size_t> free_memory() const = 0;

    /// A counter that rises with the energy that the device uses. Empty if there is none.
    [[nodiscard]] virtual std::optional<double> joules_used() const { return std::nullopt; }

    /// Core calls it at most once.
    [[nodiscard]] virtual MappedMemory mapped_memory() const { return {.reason = "its backend has none"}; }

    [[nodiscard]] virtual Shortfalls shortfalls() const noexcept { return {}; }

    /// Wraps `native`, unless that is null.
    [[nodiscard]] virtual std::unique_ptr<Context> create_context(void* native) const = 0;
};

using Uuid = std::array<std::uint8_t, 16>;

/// The one spelling of `DeviceInfo::identity`, so that backends agree on it.
inline std::string to_string(const Uuid& uuid) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (std::size_t i = 0; i < uuid.size(); ++i) {
        if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
        text += digits[uuid[i] / 16U];
        text += digits[uuid[i] % 16U];
    }
    return text;
}

}  // namespace yoke::backend
