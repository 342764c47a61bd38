// Expressions that depend on where an element is. They take no memory, and fuse with whatever uses them.
#pragma once

#include <yoke/api.hpp>
#include <yoke/expression.hpp>

#include <cstdint>
#include <type_traits>

namespace yoke {
inline namespace v2 {

/// The numbers from `start` up to `stop`, which is left out, as integers or reals of this dtype.
/// Throws InvalidArgument for a step of 0, or if one of them does not fit the dtype.
[[nodiscard]] YOKE_API Expression arange(DType dtype, long double start, long double stop, long double step = 1);

/// The same as `T`. With no `T`, they are int64 if the arguments are integers, and otherwise float64.
template <typename T = void, detail::Numeric Start, detail::Numeric Stop, detail::Numeric Step = int>
[[nodiscard]] Expression arange(Start start, Stop stop, Step step = 1) {
    using Usual = std::conditional_t<std::is_integral_v<decltype(start + stop + step)>, std::int64_t, double>;
    return arange(dtype<std::conditional_t<std::is_void_v<T>, Usual, T>>, static_cast<long double>(start),
                  static_cast<long double>(stop), static_cast<long double>(step));
}

template <typename T = void, detail::Numeric Stop>
[[nodiscard]] Expression arange(Stop stop) {
    return arange<T>(0, stop);
}

/// `count` evenly spaced reals of this dtype, from `start` to `stop`. Without `endpoint` they end one step short.
/// Throws InvalidArgument for a negative count.
[[nodiscard]] YOKE_API Expression linspace(DType dtype, double start, double stop, std::int64_t count,
                                           bool endpoint = true);

template <detail::Numeric T = double>
[[nodiscard]] Expression linspace(double start, double stop, std::int64_t count, bool endpoint = true) {
    return linspace(dtype<T>, start, stop, count, endpoint);
}

/// The same elements with a new axis of extent 1, which is `axis` of the result. `expand_dims(arange(n), 1)` is a
/// column. Throws InvalidArgument, as those below do, if there is no such axis.
[[nodiscard]] YOKE_API Expression expand_dims(const Expression& operand, std::int64_t axis);

/// The elements moved `shift` places along an axis. Those that pass one end come back at the other.
[[nodiscard]] YOKE_API Expression roll(const Expression& operand, std::int64_t shift, std::int64_t axis);

/// Rolls frequency 0 to the middle of these axes, or of all. `ifftshift` rolls it back.
[[nodiscard]] YOKE_API Expression fftshift(const Expression& operand, const Shape& axes = {});
[[nodiscard]] YOKE_API Expression ifftshift(const Expression& operand, const Shape& axes = {});

}  // namespace v2
}  // namespace yoke
