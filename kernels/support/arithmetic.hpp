// Rounding, for sizes that are not negative.
#pragma once

#include <bit>
#include <cstdint>

namespace yoke::kernels {

constexpr std::int64_t divide_up(std::int64_t value, std::int64_t divisor) noexcept {
    return (value + divisor - 1) / divisor;
}

constexpr std::int64_t power_of_two_above(std::int64_t value) noexcept {
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(value)));
}

}  // namespace yoke::kernels
