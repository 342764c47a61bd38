#include "t1/number.hpp"

#include "t1/located.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace yoke::t1 {
namespace {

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
    } else if (type == dtype<Float16>) {
        store(Float16{value.real()}, dest);
    } else if (type == dtype<bool>) {
        store(value.real() != 0, dest);
    } else {
        store_integer(type, value.truncated(), dest);
    }
}

double load_real(DType type, const std::byte* source) {
    if (type == dtype<Float16>) return load<Float16>(source);
    return type == dtype<float> ? load<float>(source) : load<double>(source);
}

}  // namespace yoke::t1
