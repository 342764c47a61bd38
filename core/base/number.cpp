#include "base/number.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace yoke::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "a narrow integer is taken from the start of a wide one");

template <typename T>
long double load(const void* from) {
    T value{};
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <typename T>
void store(T value, std::byte* to) {
    std::memcpy(to, &value, sizeof value);
}

long double load_real(std::size_t size, const void* from) {
    if (size == sizeof(Float16)) return load<Float16>(from);
    if (size == sizeof(float)) return load<float>(from);
    return size == sizeof(double) ? load<double>(from) : load<long double>(from);
}

void store_real(long double value, std::size_t size, std::byte* to) {
    if (size == sizeof(double)) return store(static_cast<double>(value), to);
    if (size == sizeof(float)) return store(static_cast<float>(value), to);
    store(Float16{value}, to);
}

bool overflows(long double value, std::size_t size) {
    if (!std::isfinite(value)) return false;
    if (size == sizeof(double)) return std::isinf(static_cast<double>(value));
    if (size == sizeof(float)) return std::isinf(static_cast<float>(value));
    return std::isinf(float{Float16{value}});
}

struct Range {
    std::int64_t low;
    std::uint64_t high;
};

Range range_of(DType type) {
    if (type.kind == DType::Kind::boolean) return {0, 1};
    const std::uint64_t ones = UINT64_MAX >> (64 - 8 * type.size);
    if (type.kind == DType::Kind::unsigned_integer) return {0, ones};
    return {-static_cast<std::int64_t>(ones / 2) - 1, ones / 2};
}

}  // namespace

Number Number::read(DType type, const void* value) {
    if (is_floating(type)) {
        const std::size_t part = real_type(type).size;
        return {load_real(part, value),
                part != type.size ? load_real(part, static_cast<const std::byte*>(value) + part) : 0};
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, value, std::min(type.size, sizeof bits));
    const Range range = range_of(type);
    const long double as_unsigned = bits;
    return {bits > range.high ? as_unsigned + 2.0L * range.low : as_unsigned};
}

bool Number::fits(DType type) const {
    if (imag != 0 && type.kind != DType::Kind::complex) return false;
    if (is_floating(type)) return !overflows(real, real_type(type).size) && !overflows(imag, real_type(type).size);
    const Range range = range_of(type);
    return real >= range.low && real <= range.high && real == std::trunc(real);
}

Scalar Number::as(DType type) const {
    Scalar scalar{type};
    std::byte* const to = scalar.bytes.data();
    if (is_floating(type)) {
        const std::size_t part = real_type(type).size;
        store_real(real, part, to);
        if (part != type.size) store_real(imag, part, to + part);
    } else if (type.kind == DType::Kind::boolean) {
        store(real != 0 || imag != 0, to);
    } else if (real < 0) {
        store(static_cast<std::int64_t>(real), to);
    } else {
        store(static_cast<std::uint64_t>(real), to);
    }
    return scalar;
}

std::string Number::to_string() const {
    const auto text = [](long double part) {
        const bool whole = std::abs(part) < 0x1p64L && part == std::trunc(part);
        return whole ? fmt::format("{:.0f}", part) : fmt::format("{}", static_cast<double>(part));
    };
    return imag == 0 ? text(real) : fmt::format("({}, {})", text(real), text(imag));
}

std::string describe_range(DType type) {
    if (is_floating(type)) return type.name();
    const Range range = range_of(type);
    return fmt::format("{}, which holds whole numbers from {} to {}", type.name(), range.low, range.high);
}

}  // namespace yoke::detail
