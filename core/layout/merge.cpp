#include "layout/merge.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace yoke::detail {
namespace {

/// The axes of more than one element, in the order in which they will be walked: slowest first.
struct AxisOrder {
    explicit AxisOrder(const Shape& shape) {
        for (std::size_t axis = 0; axis != shape.rank(); ++axis) {
            if (shape[axis] != 1) axes[count++] = axis;
        }
    }

    std::array<std::size_t, max_rank> axes{};
    std::size_t count = 0;
};

/// With `forwards`, an axis along which the first layout goes backwards is reversed in all.
void join_in_order(std::span<Layout> layouts, const AxisOrder& order, bool forwards) {
    const Layout first = layouts.front();
    const auto direction = [&](std::size_t axis) { return forwards && first.strides[axis] < 0 ? -1 : 1; };
    const auto joins_next = [&](std::size_t place) {
        const std::size_t outer = order.axes[place];
        const std::size_t inner = order.axes[place + 1];
        return std::ranges::all_of(layouts, [&](const Layout& layout) {
            return direction(outer) * layout.strides[outer] ==
                   direction(inner) * layout.strides[inner] * first.shape[inner];
        });
    };

    // A run of joined axes has the product of their extents, and the stride of its last.
    Shape shape;
    std::array<std::size_t, max_rank> last_of_run{};
    std::int64_t extent = 1;
    for (std::size_t place = 0; place != order.count; ++place) {
        extent *= first.shape[order.axes[place]];
        if (place + 1 != order.count && joins_next(place)) continue;
        last_of_run[shape.rank()] = order.axes[place];
        shape.push_back(extent);
        extent = 1;
    }

    for (Layout& layout : layouts) {
        Layout joined{shape, {}, layout.offset};
        for (const std::size_t axis : std::span{order.axes}.first(order.count)) {
            if (direction(axis) < 0) joined.offset += (first.shape[axis] - 1) * layout.strides[axis];
        }
        for (const std::size_t axis : std::span{last_of_run}.first(shape.rank()))
            joined.strides.push_back(direction(axis) * layout.strides[axis]);
        layout = joined;
    }
}

}  // namespace

void join_axes(std::span<Layout> layouts) {
    join_in_order(layouts, AxisOrder{layouts.front().shape}, false);
}

void merge_axes(std::span<Layout> layouts) {
    const Strides& strides = layouts.front().strides;
    // The commonest case is already merged.
    if (strides.rank() == 1 && strides[0] > 0 && layouts.front().shape[0] != 1) return;
    AxisOrder order{layouts.front().shape};
    // An axis that only repeats goes outermost, where it does not keep others from joining.
    const auto quickness = [&](std::size_t axis) {
        return std::pair{strides[axis] == 0 ? INT64_MIN : -std::abs(strides[axis]), axis};
    };
    std::ranges::sort(std::span{order.axes}.first(order.count), {}, quickness);
    join_in_order(layouts, order, true);
}

}  // namespace yoke::detail
