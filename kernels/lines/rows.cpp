#include "lines/rows.hpp"

#include "base/access.hpp"
#include "layout/merge.hpp"
#include "support/scratch.hpp"

#include <algorithm>
#include <numeric>

namespace yoke::kernels {
namespace {

/// The axes, with those of the lines last.
std::vector<std::int64_t> lines_last(std::size_t rank, detail::AxisSet axes) {
    std::vector<std::int64_t> order(rank);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_partition(order, [&](std::int64_t axis) { return !axes[static_cast<std::size_t>(axis)]; });
    return order;
}

std::optional<Array> as_rows(const Array& array, std::size_t axis) {
    detail::Layout others = detail::Access::layout(array);
    others.shape = with_extent(others.shape, axis, 1);
    detail::join_axes({&others, 1});
    const std::int64_t length = array.shape()[axis];
    if (others.shape.rank() > 1 || (length != 1 && array.strides()[axis] != 1) || !is_aligned(array))
        return std::nullopt;
    const std::int64_t pitch = others.shape.rank() == 0 ? length : others.strides[0];
    return detail::Access::make<Array>(
        array.buffer(), detail::Layout{{array.size() / length, length}, {pitch, 1}, array.offset()}, array.dtype());
}

}  // namespace

Array with_dense_lines(const Context& context, DType dtype, const Shape& shape, detail::AxisSet axes) {
    const std::vector<std::int64_t> order = lines_last(shape.rank(), axes);
    Shape stored;
    Shape back;
    for (std::size_t axis = 0; axis != shape.rank(); ++axis) {
        stored.push_back(shape[static_cast<std::size_t>(order[axis])]);
        back.push_back(std::ranges::find(order, axis) - order.begin());
    }
    return Array{context, dtype, stored}.permute(back);
}

Shape with_extent(const Shape& shape, std::size_t axis, std::int64_t extent) {
    Shape changed;
    for (std::size_t each = 0; each != shape.rank(); ++each) changed.push_back(each == axis ? extent : shape[each]);
    return changed;
}

void write_rows(const CommandQueue& queue, const Array& dest, std::size_t axis, bool apart,
                const std::function<void(const Array& rows)>& write) {
    if (dest.size() == 0) return write(Array{queue.context(), dest.dtype(), {0, 0}});
    if (const std::optional<Array> rows = apart ? std::nullopt : as_rows(dest, axis)) return write(*rows);
    const Array dense = with_dense_lines(queue.context(), dest.dtype(), dest.shape(), detail::AxisSet{}.set(axis));
    write_rows(queue, dense, axis, false, write);
    queue.copy(dense, dest);
}

}  // namespace yoke::kernels
