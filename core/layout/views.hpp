// NumPy's ways of looking at the same elements differently. Each throws InvalidArgument if it does not apply.
#pragma once

#include <yoke/dtype.hpp>
#include <yoke/shape.hpp>

#include <optional>
#include <span>

namespace yoke::detail {

/// `array[indices...]`.
Layout sliced(const Layout& layout, std::span<const Index> indices);

/// For an array that is row-major within `padded`, the padded shape of its part `sliced(layout, indices)`.
/// Empty if that part is not row-major, as when it steps.
std::optional<Shape> padded_shape_of_slice(const Layout& layout, const Shape& padded, std::span<const Index> indices);

/// `array.transpose(axes)`.
Layout permuted(const Layout& layout, const Shape& axes);

/// `broadcast_to(array, shape)`.
Layout broadcast(const Layout& layout, const Shape& shape);

/// `array.reshape(wanted, copy=False)`, where one extent may be -1.
Layout reshaped(const Layout& layout, const Shape& wanted);

/// `array.squeeze(axes)`. With no axes, all those of one element go.
Layout squeezed(const Layout& layout, const Shape& axes);

/// `sliding_window_view(array, length, axis)`.
Layout windowed(const Layout& layout, std::int64_t length, std::int64_t axis);

/// `array.view(to)` for an array of `from`, which has another size. The last axis grows or shrinks.
Layout reinterpreted(const Layout& layout, DType from, DType to);

}  // namespace yoke::detail
