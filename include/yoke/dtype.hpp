// Element types, known at run time.
#pragma once

#include <yoke/api.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace yoke {
inline namespace v2 {

/// The type of an array's elements or of a kernel's argument.
struct YOKE_API DType {
    /// `opaque` is any other trivially copyable type, of which only the size is known.
    enum class Kind : std::uint8_t { boolean, signed_integer, unsigned_integer, real, complex, opaque };

    Kind kind = Kind::opaque;
    std::size_t size = 1;  ///< In bytes.

    /// NumPy's name for the type, such as "float32" or "complex64"; "opaque12" for a struct of 12 bytes.
    [[nodiscard]] std::string name() const;

    /// Reads a name that `name` gives, or a short one such as "f32", "u8" or "c64". Throws InvalidArgument.
    static DType parse(std::string_view name);

    bool operator==(const DType&) const = default;
};

/// An IEEE half-precision number. It is for storage: arithmetic converts it to `float`.
class YOKE_API Float16 {
public:
    Float16() = default;

    /// Rounds to the nearest, and a tie to even. From 65520 on that is infinity.
    explicit Float16(long double value) noexcept;

    operator float() const noexcept;

private:
    std::uint16_t bits_;
};

namespace detail {

// Recognising std::complex by its members spares every user the cost of parsing <complex>.
template <typename T>
concept Complex = std::floating_point<typename T::value_type> && sizeof(T) == 2 * sizeof(typename T::value_type) &&
                  requires(const T& value) { value.real() + value.imag(); };

template <typename T>
consteval DType::Kind kind_of() {
    static_assert(std::is_trivially_copyable_v<T>, "a device can only hold trivially copyable types");
    if constexpr (std::is_enum_v<T>) {
        return kind_of<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, bool>) {
        return DType::Kind::boolean;
    } else if constexpr (std::is_integral_v<T>) {
        return std::is_signed_v<T> ? DType::Kind::signed_integer : DType::Kind::unsigned_integer;
    } else if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, Float16>) {
        return DType::Kind::real;
    } else {
        return Complex<T> ? DType::Kind::complex : DType::Kind::opaque;
    }
}

}  // namespace detail

/// The DType of a C++ type. An enum has that of its underlying type.
template <typename T>
inline constexpr DType dtype{detail::kind_of<std::remove_cv_t<T>>(), sizeof(T)};

}  // namespace v2
}  // namespace yoke
