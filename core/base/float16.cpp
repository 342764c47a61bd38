#include <yoke/dtype.hpp>

#include <algorithm>
#include <cmath>

namespace yoke {
inline namespace v2 {
namespace {

constexpr unsigned half_sign = 0x8000;
constexpr unsigned half_infinity = 0x7c00;
constexpr unsigned half_quiet_nan = 0x7e00;
constexpr int half_fraction_bits = 10;
constexpr int half_least_exponent = -14;

std::uint16_t half_bits_of(long double value) {
    const long double magnitude = std::abs(value);
    unsigned bits = std::isnan(value) ? half_quiet_nan : half_infinity;
    if (magnitude < 0x1p16L) {
        // The significand's leading 1, and any carry from rounding it, add themselves to the exponent's bits.
        const int exponent = std::max(std::ilogb(magnitude), half_least_exponent);
        bits = static_cast<unsigned>((exponent - half_least_exponent) << half_fraction_bits) +
               static_cast<unsigned>(std::rint(std::ldexp(magnitude, half_fraction_bits - exponent)));
    }
    return static_cast<std::uint16_t>(std::signbit(value) ? bits | half_sign : bits);
}

}  // namespace

Float16::Float16(long double value) noexcept : bits_{half_bits_of(value)} {}

Float16::operator float() const noexcept {
    const unsigned unsigned_bits = bits_ & ~half_sign;
    float magnitude = unsigned_bits == half_infinity ? INFINITY : NAN;
    if (unsigned_bits < half_infinity) {
        const int steps = std::max(static_cast<int>(unsigned_bits >> half_fraction_bits) - 1, 0);
        const int significand = static_cast<int>(unsigned_bits) - (steps << half_fraction_bits);
        magnitude = std::ldexp(static_cast<float>(significand), steps + half_least_exponent - half_fraction_bits);
    }
    return (bits_ & half_sign) != 0 ? -magnitude : magnitude;
}

}  // namespace v2
}  // namespace yoke
