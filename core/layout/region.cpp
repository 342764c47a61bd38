#include "layout/region.hpp"

#include "base/rounding.hpp"
#include "layout/merge.hpp"
#include "layout/overlap.hpp"

#include <algorithm>

namespace yoke::detail {

std::int64_t Region::bytes() const noexcept {
    std::int64_t total = width;
    for (const CopyAxis& axis : axes()) total *= axis.extent;
    return total;
}

Layout Region::starts(End end) const {
    Layout layout{.offset = offset[end]};
    for (std::size_t axis = rank; axis-- > 0;) {
        layout.shape.push_back(storage[axis].extent);
        layout.strides.push_back(storage[axis].stride[end]);
    }
    return layout;
}

Region region_of(const Layout& src, const Layout& dest, std::size_t element_bytes) {
    const auto size = static_cast<std::int64_t>(element_bytes);
    Region region{{src.offset * size, dest.offset * size}, size};
    for (std::size_t axis = src.shape.rank(); axis-- > 0;) {
        if (src.shape[axis] != 1) region.add({src.shape[axis], {src.strides[axis] * size, dest.strides[axis] * size}});
    }
    return region;
}

Region simplify(const Region& region, End lead) {
    if (region.rank == 0) return region;
    const bool src_leads = lead == End::src;
    std::array ends{region.starts(lead), region.starts(src_leads ? End::dest : End::src)};
    merge_axes(ends);
    Region simple = region_of(ends[src_leads ? 0 : 1], ends[src_leads ? 1 : 0], 1);
    simple.width = region.width;
    // Runs that touch at both ends are one run.
    if (simple.rank != 0 && simple.storage[0].stride == Ends{simple.width, simple.width}) {
        simple.width *= simple.storage[0].extent;
        std::shift_left(simple.storage.begin(), simple.storage.end(), 1);
        --simple.rank;
    }
    return simple;
}

Region with_dense(const Region& region, End end) {
    Region dense = region;
    dense.offset[end] = 0;
    std::int64_t stride = region.width;
    for (CopyAxis& axis : dense.axes()) {
        axis.stride[end] = stride;
        stride *= axis.extent;
    }
    return dense;
}

bool is_shift(const Region& region) {
    std::int64_t inner_span = region.width;
    for (const CopyAxis& axis : region.axes()) {
        if (axis.stride.src != axis.stride.dest || axis.stride.dest < inner_span) return false;
        inner_span += (axis.extent - 1) * axis.stride.dest;
    }
    return true;
}

bool may_overlap(const Region& region) {
    return may_overlap(Footprint{region.starts(End::src), region.width}, {region.starts(End::dest), region.width});
}

Pieces::Pieces(const Region& region, std::int64_t max_bytes)
    : inner_{region.offset, region.width}, cuts_width_{region.width > max_bytes} {
    std::span<const CopyAxis> rest = region.axes();
    if (cuts_width_) {
        cut_ = {region.width, {1, 1}};
        step_ = max_bytes;
    } else {
        for (; !rest.empty() && rest.front().extent <= max_bytes / inner_.bytes(); rest = rest.subspan(1)) {
            inner_.add(rest.front());
        }
        if (rest.empty()) return;
        cut_ = rest.front();
        step_ = max_bytes / inner_.bytes();
        rest = rest.subspan(1);
    }
    count_ = cuts_ = divide_up(cut_.extent, step_);
    for (const CopyAxis& axis : rest) {
        outer_.add(axis);
        count_ *= axis.extent;
    }
}

Region Pieces::operator[](std::int64_t index) const {
    Region piece = inner_;
    const std::int64_t first = index % cuts_ * step_;
    const std::int64_t length = std::min(step_, cut_.extent - first);
    piece.offset.advance(cut_.stride, first);
    if (cuts_width_) {
        piece.width = length;
    } else if (length > 1) {
        piece.add({length, cut_.stride});
    }
    index /= cuts_;
    for (const CopyAxis& axis : outer_.axes()) {
        piece.offset.advance(axis.stride, index % axis.extent);
        index /= axis.extent;
    }
    return piece;
}

}  // namespace yoke::detail
