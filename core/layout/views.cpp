#include "layout/views.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "layout/layout.hpp"

#include <algorithm>
#include <bitset>

namespace yoke::detail {
namespace {

using IndexKind = decltype(Access::kind(Index{0}));

struct Selection {
    std::int64_t start;
    std::int64_t count;
    std::int64_t step;
};

Selection select(const Slice& slice, std::int64_t extent, std::size_t axis) {
    if (slice.step == 0) fail("the slice of axis {} has a step of 0", axis);
    const bool forward = slice.step > 0;
    // Going backwards, the ends are the last element and the place before the first.
    const std::int64_t low = forward ? 0 : -1;
    const std::int64_t high = extent + low;
    const auto clip = [&](std::int64_t bound) { return std::clamp(bound < 0 ? bound + extent : bound, low, high); };
    const std::int64_t start = slice.start ? clip(*slice.start) : (forward ? low : high);
    const std::int64_t stop = slice.stop ? clip(*slice.stop) : (forward ? high : low);
    if (forward ? stop <= start : stop >= start) return {0, 0, 1};
    const std::int64_t count = (stop - start + (forward ? -1 : 1)) / slice.step + 1;
    // A step that is never taken may be too large to multiply by a stride.
    return {start, count, count == 1 ? 1 : slice.step};
}

}  // namespace

Layout sliced(const Layout& layout, std::span<const Index> indices) {
    const auto& [shape, strides, offset] = layout;
    const auto consumed = static_cast<std::size_t>(
        std::ranges::count_if(indices, [](const Index& index) { return Access::kind(index) != IndexKind::insertion; }));
    if (consumed > shape.rank()) fail("{} indices are too many for an array of shape {}", consumed, shape.to_string());

    Layout part{.offset = offset};
    for (std::size_t i = 0, axis = 0; i < indices.size() || axis != shape.rank(); ++i) {
        const Index index = i < indices.size() ? indices[i] : Index{all};
        if (Access::kind(index) == IndexKind::insertion) {
            part.shape.push_back(1);
            part.strides.push_back(0);
            continue;
        }
        if (Access::kind(index) == IndexKind::slice) {
            const Selection selection = select(Access::slice(index), shape[axis], axis);
            part.offset += selection.start * strides[axis];
            part.shape.push_back(selection.count);
            part.strides.push_back(selection.step * strides[axis]);
        } else {
            const std::int64_t position = Access::slice(index).start.value_or(0);
            if (position < -shape[axis] || position >= shape[axis]) {
                fail("the index {} is out of range for axis {} of an array of shape {}", position, axis,
                     shape.to_string());
            }
            part.offset += (position < 0 ? position + shape[axis] : position) * strides[axis];
        }
        ++axis;
    }
    if (element_count(part.shape) == 0) part.offset = 0;
    return part;
}

std::optional<Shape> padded_shape_of_slice(const Layout& layout, const Shape& padded, std::span<const Index> indices) {
    Shape result;
    bool kept_an_axis = false;
    for (std::size_t i = 0, axis = 0; i < indices.size() || axis != padded.rank(); ++i) {
        const Index index = i < indices.size() ? indices[i] : Index{all};
        if (Access::kind(index) == IndexKind::insertion) {
            result.push_back(1);
            continue;
        }
        if (Access::kind(index) == IndexKind::slice) {
            if (select(Access::slice(index), layout.shape[axis], axis).step != 1) return std::nullopt;
            result.push_back(padded[axis]);
            kept_an_axis = true;
        } else if (kept_an_axis && padded[axis] != 1) {
            // The stride of an earlier axis would still step over this one.
            return std::nullopt;
        }
        ++axis;
    }
    return result;
}

Layout permuted(const Layout& layout, const Shape& axes) {
    const std::size_t rank = layout.shape.rank();
    const auto count = static_cast<std::int64_t>(rank);
    Layout result{.offset = layout.offset};
    std::bitset<max_rank> seen;
    for (const std::int64_t given : axes) {
        if (given < -count || given >= count) break;
        const auto axis = static_cast<std::size_t>(given < 0 ? given + count : given);
        seen.set(axis);
        result.shape.push_back(layout.shape[axis]);
        result.strides.push_back(layout.strides[axis]);
    }
    if (axes.rank() != rank || seen.count() != rank) {
        fail("{} is not a permutation of the axes of an array of shape {}", axes.to_string(), layout.shape.to_string());
    }
    return result;
}

Layout broadcast(const Layout& layout, const Shape& shape) {
    const std::size_t rank = layout.shape.rank();
    Layout result{shape, {}, layout.offset};
    bool fits = shape.rank() >= rank;
    for (std::size_t axis = 0; fits && axis < shape.rank(); ++axis) {
        const bool is_new = axis + rank < shape.rank();
        const std::size_t own = axis + rank - shape.rank();
        const bool repeats = is_new || layout.shape[own] == 1;
        fits = repeats || layout.shape[own] == shape[axis];
        result.strides.push_back(repeats ? 0 : layout.strides[own]);
    }
    if (!fits) fail("cannot broadcast the shape {} to {}", layout.shape.to_string(), shape.to_string());
    return result;
}

}  // namespace yoke::detail
