#include "t1/number.hpp"

#include "t1/located.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace yoke::t1 {
namespace {

constexpr unsigned half_sign = 0x8000;
constexpr unsigned half_infinity = 0x7c00;
constexpr int half_fraction_bits = 10;
constexpr int half_least_exponent = -14;

std::uint16_t to_half(double value) {
    const double magnitude = std::abs(value);
    unsigned bits = std::isnan(value) ? half_infinity + 1 : half_infinity;
    if (magnitude < 0x1p16) {
        // The significand's leading 1, and any carry from rounding it, add themselves to the exponent's bits.
        const int exponent = std::max(std::ilogb(magnitude), half_least_exponent);
        bits = static_cast<unsigned>((exponent - half_least_exponent) << half_fraction_bits) +
               static_cast<unsigned>(std::nearbyint(std::ldexp(magnitude, half_fraction_bits - exponent)));
    }
    return static_cast<std::uint16_t>(std::signbit(value) ? bits | half_sign : bits);
}

double from_half(unsigned bits) {
    const unsigned unsigned_bits = bits & ~half_sign;
    double magnitude = unsigned_bits == half_infinity ? INFINITY : NAN;
    if (unsigned_bits < half_infinity) {
        const int steps = std::max(static_cast<int>(unsigned_bits >> half_fraction_bits) - 1, 0);
        const int significand = static_cast<int>(unsigned_bits) - (steps << half_fraction_bits);
        magnitude = std::ldexp(significand, steps + half_least_exponent - half_fraction_bits);
    }
    return (bits & half_sign) != 0 ? -magnitude : magnitude;
}

template <typename T>
void store(T value, std::byte* dest) {
    std::memcpy(dest, &value, sizeof value);
}

template <typename T>
T load(const std::byte* source) {
    T value{};
    std::memcpy(&value, source, sizeof value);
    return value;
}

void store_integer(DType type, std::int64_t value, std::byte* dest) {
    static_assert(std::endian::native == std::endian::little, "the low bytes must come first");
    const bool is_signed = type.kind == DType::Kind::signed_integer;
    const std::size_t value_bits = std::min<std::size_t>(8 * type.size - (is_signed ? 1 : 0), 63);
    const std::int64_t excess = value >> value_bits;
    const bool fits = excess == 0 || (is_signed && excess == -1);
    if (!fits) fail("{} does not fit the type {}", value, type.name());
    std::memcpy(dest, &value, type.size);
}

}  // namespace

void store_number(DType type, const Datum& value, std::byte* dest) {
    if (type == dtype<float>) {
        store(static_cast<float>(value.real()), dest);
    } else if (type == dtype<double>) {
        store(value.real(), dest);
    } else if (type == half) {
        store(to_half(value.real()), dest);
    } else if (type == dtype<bool>) {
        store(value.real() != 0, dest);
    } else {
        store_integer(type, value.truncated(), dest);
    }
}

double load_real(DType type, const std::byte* source) {
    if (type == half) return from_half(load<std::uint16_t>(source));
    return type == dtype<float> ? load<float>(source) : load<double>(source);
}

}  // namespace yoke::t1
