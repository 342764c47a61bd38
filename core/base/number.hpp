// Numbers on the host, on their way from one dtype to another.
#pragma once

#include <yoke/dtype.hpp>

#include <array>
#include <cstddef>
#include <limits>
#include <string>

namespace yoke::detail {

/// One element of up to 16 bytes, as the device takes it.
struct Scalar {
    DType dtype{};
    std::array<std::byte, 16> bytes{};
};

/// Holds any value of any dtype exactly.
struct Number {
    static_assert(std::numeric_limits<long double>::digits >= 64);

    long double real = 0;
    long double imag = 0;

    /// `type` is that of a C++ number.
    static Number read(DType type, const void* value);

    /// Whether the type has this value, or for reals and complexes a finite one that it rounds to.
    [[nodiscard]] bool fits(DType type) const;

    /// Reals round, and overflow to infinity. An integer must fit.
    [[nodiscard]] Scalar as(DType type) const;

    [[nodiscard]] std::string to_string() const;
};

/// The real type of the same precision, for a complex one; otherwise the type itself.
constexpr DType real_type(DType dtype) noexcept {
    return dtype.kind == DType::Kind::complex ? DType{DType::Kind::real, dtype.size / 2} : dtype;
}

constexpr bool is_integer(DType type) noexcept {
    return type.kind == DType::Kind::signed_integer || type.kind == DType::Kind::unsigned_integer;
}

constexpr bool is_complex(DType type) noexcept {
    return type.kind == DType::Kind::complex;
}

constexpr bool is_floating(DType type) noexcept {
    return type.kind == DType::Kind::real || is_complex(type);
}

/// Whether it is a dtype of NumPy's on every platform: not opaque, and with no part wider than 64 bits.
constexpr bool is_plain_number(DType type) noexcept {
    return type.kind != DType::Kind::opaque && type.size <= (type.kind == DType::Kind::complex ? 16 : 8);
}

/// "uint8, which holds whole numbers from 0 to 255", or only the name for reals and complexes.
std::string describe_range(DType type);

}  // namespace yoke::detail
