// NumPy's ways of looking at the same elements differently. Each throws InvalidArgument if it does not apply.
#pragma once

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

}  // namespace yoke::detail
