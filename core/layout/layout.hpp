// Facts about shapes and layouts. Like everything in this folder, they are pure functions that know of no memory.
#pragma once

#include <yoke/dtype.hpp>
#include <yoke/shape.hpp>

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace yoke::detail {

using AxisSet = std::bitset<max_rank>;

std::int64_t element_count(const Shape& shape) noexcept;

/// Whether the elements follow one another in row-major order, with no gaps.
bool is_contiguous(const Layout& layout) noexcept;

/// An axis that does not step over all those with shorter strides, as in a broadcast view or sliding windows. If there
/// is none, no two elements share a place.
std::optional<std::size_t> repeating_axis(const Layout& layout) noexcept;

/// A place in `shape` from NumPy's number for an axis, which may count from the end. Throws InvalidArgument.
std::size_t checked_axis(std::int64_t axis, const Shape& shape);

/// The same for several, as a set. Also throws if one is named twice.
AxisSet checked_axes(const Shape& axes, const Shape& shape);

/// The bytes of a dense array. Throws InvalidArgument for a negative extent, or a size past 2^63.
std::size_t checked_bytes(const Shape& shape, DType dtype);

/// `padded`, or `shape` if none is given. Throws InvalidArgument if the shape does not fit in it.
Shape resolve_padding(const Shape& shape, const Shape& padded);

/// For a shape that `checked_bytes` accepts.
Strides row_major_strides(const Shape& shape);

/// The elements that a view can touch: [low, high), counted from element (0, 0, ...).
struct Reach {
    std::int64_t low = 0;
    std::int64_t high = 0;
};

/// Throws InvalidArgument if the reach, in bytes, passes 2^63.
Reach checked_reach(const Shape& shape, const Strides& strides, DType dtype);

}  // namespace yoke::detail
