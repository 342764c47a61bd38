// Facts about shapes and layouts. Like everything in this folder, they are pure functions that know of no memory.
#pragma once

#include <yoke/dtype.hpp>
#include <yoke/shape.hpp>

#include <cstddef>
#include <cstdint>

namespace yoke::detail {

std::int64_t element_count(const Shape& shape) noexcept;

/// Whether the elements follow one another in row-major order, with no gaps.
bool is_contiguous(const Layout& layout) noexcept;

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
