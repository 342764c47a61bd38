// Rounding, for sizes that are not negative.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace yoke {
inline namespace v2 {

template <std::integral T>
constexpr T divide_up(T value, std::type_identity_t<T> divisor) noexcept {
    return (value + divisor - 1) / divisor;
}

template <std::integral T>
constexpr T round_up(T value, std::type_identity_t<T> multiple) noexcept {
    return divide_up(value, multiple) * multiple;
}

constexpr std::int64_t power_of_two_above(std::int64_t value) noexcept {
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(value)));
}

constexpr std::int64_t power_of_two_below(std::int64_t value) noexcept {
    return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(value)));
}

/// The part of [begin, end) that is whole units. What lies before and after it are the ragged ends.
template <std::integral T>
constexpr std::pair<T, T> aligned_middle(T begin, T end, std::type_identity_t<T> unit) noexcept {
    const T first = std::min(round_up(begin, unit), end);
    return {first, std::max(end / unit * unit, first)};
}

}  // namespace v2
}  // namespace yoke
