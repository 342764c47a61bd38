// The geometry and the arguments of a kernel launch.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/buffer.hpp>
#include <yoke/dtype.hpp>
#include <yoke/texture.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace yoke {
inline namespace v2 {

/// Work-items along x, y and z. x comes first and varies fastest: the reverse of a Shape.
struct LaunchSize {
    template <std::integral X, std::integral Y = int, std::integral Z = int>
    constexpr LaunchSize(X along_x, Y along_y = 1, Z along_z = 1) noexcept
        : x{detail::to_int64(along_x)}, y{detail::to_int64(along_y)}, z{detail::to_int64(along_z)} {}

    std::int64_t x;
    std::int64_t y;
    std::int64_t z;

    bool operator==(const LaunchSize&) const = default;
};

/// The work-items of a whole launch, and of one work-group. `local` must divide `global`.
struct Grid {
    LaunchSize global;
    LaunchSize local;

    bool operator==(const Grid&) const = default;
};

/// The smallest grid of whole work-groups with at least `items` work-items. Throws InvalidArgument.
YOKE_API Grid cover(const LaunchSize& items, const LaunchSize& local);

/// The argument for a parameter of local memory whose size is chosen at launch.
/// For a native CUDA kernel with `extern __shared__`, pass it after the last argument.
struct LocalMemory {
    std::size_t bytes = 0;
};

/// Refers to one argument of a launch, for lists that are put together at run time. It does not own the value.
class Argument {
public:
    /// An Array, a Buffer, a Texture, LocalMemory, `nullptr` for an absent array, or a number or struct to pass by
    /// value.
    template <typename T>
    Argument(const T& value) noexcept {
        if constexpr (std::derived_from<T, Array>) {
            kind_ = Kind::array;
            value_ = static_cast<const Array*>(&value);
        } else {
            value_ = &value;
            if constexpr (std::same_as<T, Buffer>) {
                kind_ = Kind::buffer;
            } else if constexpr (std::same_as<T, Texture>) {
                kind_ = Kind::texture;
            } else if constexpr (std::same_as<T, LocalMemory>) {
                kind_ = Kind::local;
            } else if constexpr (std::is_null_pointer_v<T>) {
                kind_ = Kind::null;
            } else {
                static_assert(!std::is_pointer_v<std::decay_t<T>>, "a kernel cannot use a host pointer: pass an array");
                dtype_ = dtype<T>;
            }
        }
    }

    /// A temporary would be gone before the launch.
    template <typename T>
        requires(!std::same_as<T, Argument>)
    Argument(const T&& value) = delete;

    /// A value whose type is known only at run time.
    Argument(DType dtype, const void* value) noexcept : dtype_{dtype}, value_{value} {}

    /// A number that becomes whatever type the parameter has. The launch throws InvalidArgument if it does not fit, or
    /// is real and the parameter is an integer. A real may be rounded.
    template <typename T>
        requires std::is_arithmetic_v<T> || detail::Complex<T>
    [[nodiscard]] static Argument weak(const T& number) noexcept {
        Argument argument{number};
        argument.kind_ = Kind::weak;
        return argument;
    }

private:
    friend detail::Access;
    enum class Kind : std::uint8_t { scalar, array, buffer, texture, local, null, weak };

    Kind kind_ = Kind::scalar;
    DType dtype_{};
    const void* value_ = nullptr;
    // Set for a view whose offset a built-in passes separately. Only the library reads it.
    [[maybe_unused]] const std::int64_t* offset_word_ = nullptr;
};

}  // namespace v2
}  // namespace yoke
