#include "array/traversal/sides.hpp"

#include "layout/merge.hpp"

#include <algorithm>
#include <cstdlib>

namespace yoke::detail {

std::int64_t distinct_bytes(const Strand& strand) {
    std::int64_t bytes = to_int64(strand.dtype.size);
    for (std::size_t axis = 0; axis != strand.layout.shape.rank(); ++axis)
        bytes *= strand.layout.strides[axis] != 0 ? strand.layout.shape[axis] : 1;
    return bytes;
}

std::vector<Layout> side_of(std::span<const Strand> strands, AxisSet axes, std::optional<std::size_t> lead) {
    std::vector<Layout> side(strands.size());
    for (std::size_t i = 0; i != strands.size(); ++i) {
        const Layout& whole = strands[i].layout;
        for (std::size_t axis = 0; axis != whole.shape.rank(); ++axis) {
            if (!axes[axis]) continue;
            side[i].shape.push_back(whole.shape[axis]);
            side[i].strides.push_back(whole.strides[axis]);
        }
    }
    if (element_count(side[0].shape) == 0) return std::vector(strands.size(), Layout{{0}, {0}});
    if (!lead) {
        join_axes(side);
        return side;
    }
    std::swap(side[0], side[*lead]);
    merge_axes(side);
    std::swap(side[0], side[*lead]);
    return side;
}

std::int64_t pace_of(const Layout& layout) {
    const std::int64_t stride = layout.shape.rank() == 0 ? 0 : layout.strides[layout.shape.rank() - 1];
    return stride == 0 ? INT64_MAX : std::abs(stride);
}

std::size_t add_side(std::span<const Layout> side, std::size_t first, PerAxis& extents, std::span<Course> courses) {
    extents[first] = 1;
    std::ranges::reverse_copy(side[0].shape, &extents[first]);
    for (std::size_t i = 0; i != courses.size(); ++i) {
        courses[i].offset += side[i].offset;
        std::ranges::reverse_copy(side[i].strides, &courses[i].strides[first]);
    }
    return std::max<std::size_t>(side[0].shape.rank(), 1);
}

Spacing spacing_beside(const Course& course, const Course& lead, std::int64_t pack) {
    if (course.strides[0] != 1) return course.strides[0] == 0 ? Spacing::repeated : Spacing::strided;
    const bool aligned = course.alignment >= pack * course.element_bytes && course.rows_start_with(lead, pack);
    return aligned ? Spacing::aligned : Spacing::adjacent;
}

}  // namespace yoke::detail
