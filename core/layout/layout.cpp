#include "layout/layout.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <numeric>

namespace yoke::detail {

std::int64_t element_count(const Shape& shape) noexcept {
    return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies{});
}

bool is_contiguous(const Layout& layout) noexcept {
    std::int64_t dense = 1;
    for (std::size_t axis = layout.shape.rank(); axis-- > 0;) {
        const std::int64_t extent = layout.shape.begin()[axis];
        if (extent != 1 && layout.strides.begin()[axis] != dense) return element_count(layout.shape) == 0;
        dense *= extent;
    }
    return true;
}

std::optional<std::size_t> repeating_axis(const Layout& layout) noexcept {
    const std::int64_t* const extents = layout.shape.begin();
    const auto pace = [&](std::size_t axis) { return std::pair{std::abs(layout.strides.begin()[axis]), axis}; };
    if (element_count(layout.shape) == 0) return std::nullopt;
    for (std::size_t axis = 0; axis != layout.shape.rank(); ++axis) {
        std::int64_t covered = 0;
        for (std::size_t other = 0; other != layout.shape.rank(); ++other) {
            if (pace(other) < pace(axis)) covered += pace(other).first * (extents[other] - 1);
        }
        if (extents[axis] > 1 && pace(axis).first <= covered) return axis;
    }
    return std::nullopt;
}

std::size_t checked_axis(std::int64_t axis, const Shape& shape) {
    const auto rank = to_int64(shape.rank());
    if (axis < -rank || axis >= rank) fail("there is no axis {} in the shape {}", axis, shape.to_string());
    return static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
}

AxisSet checked_axes(const Shape& axes, const Shape& shape) {
    AxisSet set;
    for (const std::int64_t given : axes) {
        const std::size_t axis = checked_axis(given, shape);
        if (set[axis]) fail("the axes {} name axis {} twice", axes.to_string(), axis);
        set.set(axis);
    }
    return set;
}

std::size_t checked_bytes(const Shape& shape, DType dtype) {
    if (dtype.size == 0 || dtype.size > INT32_MAX) fail("an element cannot have {} bytes", dtype.size);
    // As in NumPy, an empty axis does not excuse the others, whose product gives the strides.
    auto bytes = static_cast<std::int64_t>(dtype.size);
    for (const std::int64_t extent : shape) {
        if (extent < 0) fail("the shape {} has a negative extent", shape.to_string());
        if (extent == INT64_MAX || __builtin_mul_overflow(bytes, std::max<std::int64_t>(extent, 1), &bytes)) {
            fail("the size of an array of shape {} and dtype {} overflows 63 bits", shape.to_string(), dtype.name());
        }
    }
    return std::ranges::count(shape, 0) != 0 ? 0 : static_cast<std::size_t>(bytes);
}

Shape resolve_padding(const Shape& shape, const Shape& padded) {
    if (padded.rank() == 0) return shape;
    if (!std::ranges::equal(shape, padded, [](auto extent, auto room) { return extent >= 0 && extent <= room; })) {
        fail("the shape {} does not fit in the padded shape {}", shape.to_string(), padded.to_string());
    }
    return padded;
}

Strides row_major_strides(const Shape& shape) {
    std::array<std::int64_t, max_rank> strides{};
    std::int64_t stride = 1;
    for (std::size_t axis = shape.rank(); axis-- > 0;) {
        strides[axis] = stride;
        stride *= std::max<std::int64_t>(shape[axis], 1);
    }
    return Strides{std::span{strides}.first(shape.rank())};
}

Reach checked_reach(const Shape& shape, const Strides& strides, DType dtype) {
    if (strides.rank() != shape.rank()) {
        fail("the strides {} do not go with the shape {}", strides.to_string(), shape.to_string());
    }
    if (checked_bytes(shape, dtype) == 0) return {};
    Reach reach{0, 1};
    bool overflow = false;
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
        std::int64_t span = 0;
        overflow |= __builtin_mul_overflow(shape[axis] - 1, strides[axis], &span);
        std::int64_t& end = span < 0 ? reach.low : reach.high;
        overflow |= __builtin_add_overflow(end, span, &end);
    }
    std::int64_t bytes = 0;
    if (overflow || __builtin_sub_overflow(reach.high, reach.low, &bytes) ||
        __builtin_mul_overflow(bytes, dtype.size, &bytes)) {
        fail("the size of an array of shape {} and strides {} overflows 63 bits", shape.to_string(),
             strides.to_string());
    }
    return reach;
}

}  // namespace yoke::detail
