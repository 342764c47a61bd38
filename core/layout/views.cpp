#include "layout/views.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "layout/layout.hpp"
#include "layout/merge.hpp"

#include <algorithm>
#include <array>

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

/// `wanted`, with its -1 worked out, for an array of `shape`.
Shape resolve_new_shape(const Shape& shape, const Shape& wanted) {
    const auto refuse = [&](const char* why) {
        fail("cannot reshape {} to {}, as {}", shape.to_string(), wanted.to_string(), why);
    };
    if (std::ranges::count(wanted, -1) > 1) refuse("only one extent can be -1");
    const auto with_free_extent = [&](std::int64_t free) {
        Shape result;
        for (const std::int64_t extent : wanted) result.push_back(extent == -1 ? free : extent);
        return result;
    };
    const auto given = to_int64(checked_bytes(with_free_extent(1), dtype<std::byte>));
    if (given == 0 && std::ranges::count(wanted, -1) != 0) refuse("the -1 could be anything");
    const Shape result = with_free_extent(element_count(shape) / std::max<std::int64_t>(given, 1));
    if (element_count(result) != element_count(shape)) refuse("their numbers of elements differ");
    return result;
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
    AxisSet seen;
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

Layout reshaped(const Layout& layout, const Shape& wanted) {
    const Shape shape = resolve_new_shape(layout.shape, wanted);
    if (element_count(shape) == 0) return {shape, row_major_strides(shape)};

    // Each run of evenly spaced elements must be cut into whole new axes.
    Layout runs = layout;
    join_axes({&runs, 1});
    std::array<std::int64_t, max_rank> strides{};
    std::size_t run = runs.shape.rank();
    std::int64_t left_in_run = 1;
    std::int64_t stride = 1;
    for (std::size_t axis = shape.rank(); axis-- > 0;) {
        if (left_in_run == 1 && shape[axis] != 1) {
            left_in_run = runs.shape[--run];
            stride = runs.strides[run];
        }
        if (left_in_run % shape[axis] != 0) {
            fail(
                "cannot reshape a view of shape {} and strides {} to {}, as the elements of its new axis {} would not "
                "be evenly spaced: copy it to a dense array first",
                layout.shape.to_string(), layout.strides.to_string(), shape.to_string(), axis);
        }
        strides[axis] = stride;
        stride *= shape[axis];
        left_in_run /= shape[axis];
    }
    return {shape, Strides{std::span{strides}.first(shape.rank())}, layout.offset};
}

Layout squeezed(const Layout& layout, const Shape& axes) {
    const AxisSet named = checked_axes(axes, layout.shape);
    Layout result{.offset = layout.offset};
    for (std::size_t axis = 0; axis != layout.shape.rank(); ++axis) {
        if (named[axis] && layout.shape[axis] != 1)
            fail("cannot squeeze axis {} of the shape {}, whose extent is not 1", axis, layout.shape.to_string());
        if (named.any() ? named[axis] : layout.shape[axis] == 1) continue;
        result.shape.push_back(layout.shape[axis]);
        result.strides.push_back(layout.strides[axis]);
    }
    return result;
}

Layout windowed(const Layout& layout, std::int64_t length, std::int64_t axis) {
    const std::size_t along = checked_axis(axis, layout.shape);
    if (length < 1 || length > layout.shape[along])
        fail("a window of {} does not fit axis {} of the shape {}", length, along, layout.shape.to_string());
    Layout result{{}, layout.strides, layout.offset};
    for (std::size_t each = 0; each != layout.shape.rank(); ++each)
        result.shape.push_back(layout.shape[each] - (each == along ? length - 1 : 0));
    result.shape.push_back(length);
    result.strides.push_back(layout.strides[along]);
    return result;
}

Layout reinterpreted(const Layout& layout, DType from, DType to) {
    const auto refuse = [&](const char* why) {
        fail("cannot reinterpret {} of shape {} as {}, which has another size, as {}", from.name(),
             layout.shape.to_string(), to.name(), why);
    };
    checked_bytes({}, to);
    const auto convert = [&](std::int64_t elements, const char* why) {
        const std::int64_t bytes = elements * to_int64(from.size);
        if (bytes % to_int64(to.size) != 0) refuse(why);
        return bytes / to_int64(to.size);
    };
    if (layout.shape.rank() == 0) refuse("it has no axis to grow or shrink");
    const std::size_t last = layout.shape.rank() - 1;
    if (layout.shape[last] > 1 && layout.strides[last] != 1) refuse("its last axis is not dense");

    constexpr const char* misplaced = "its rows do not start at multiples of the new size";
    Layout result{.offset = convert(layout.offset, misplaced)};
    for (std::size_t axis = 0; axis != last; ++axis) {
        result.shape.push_back(layout.shape[axis]);
        result.strides.push_back(layout.shape[axis] > 1 ? convert(layout.strides[axis], misplaced) : 0);
    }
    result.shape.push_back(convert(layout.shape[last], "its last axis is not a whole number of those"));
    result.strides.push_back(1);
    return result;
}

}  // namespace yoke::detail
