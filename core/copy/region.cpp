#include "copy/region.hpp"

#include "backend/rounding.hpp"
#include "layout/overlap.hpp"

#include <algorithm>
#include <cstdlib>

namespace yoke {
inline namespace v2 {
namespace detail {

std::int64_t Region::bytes() const noexcept {
    std::int64_t total = width;
    for (const Axis& axis : axes()) total *= axis.extent;
    return total;
}

Region region_of(const Array& src, const Array& dest) {
    const auto size = static_cast<std::int64_t>(src.dtype().size);
    Region region{{src.offset() * size, dest.offset() * size}, size};
    for (std::size_t axis = src.rank(); axis-- > 0;) {
        if (src.shape()[axis] == 1) continue;
        region.add({src.shape()[axis], {src.strides()[axis] * size, dest.strides()[axis] * size}});
    }
    return region;
}

Region simplify(const Region& region, End lead) {
    Region ordered{region.offset, region.width};
    for (Axis axis : region.axes()) {
        if (axis.extent == 1) continue;
        if (axis.stride[lead] < 0) {
            ordered.offset.advance(axis.stride, axis.extent - 1);
            axis.stride = {-axis.stride.src, -axis.stride.dest};
        }
        // An axis that only repeats goes outermost, where it does not keep others from merging.
        const auto key = [&](const Axis& other) { return other.stride[lead] == 0 ? INT64_MAX : other.stride[lead]; };
        const auto position = std::ranges::upper_bound(ordered.axes(), key(axis), {}, key);
        ordered.add(axis);
        std::rotate(position, ordered.axes().end() - 1, ordered.axes().end());
    }

    Region merged{ordered.offset, ordered.width};
    for (const Axis& axis : ordered.axes()) {
        if (merged.rank == 0 && axis.stride == Ends{merged.width, merged.width}) {
            merged.width *= axis.extent;
            continue;
        }
        Ends continuation;
        if (merged.rank != 0) continuation.advance(merged.axes().back().stride, merged.axes().back().extent);
        if (merged.rank != 0 && axis.stride == continuation) {
            merged.axes().back().extent *= axis.extent;
        } else {
            merged.add(axis);
        }
    }
    return merged;
}

Region with_dense(const Region& region, End end) {
    Region dense = region;
    dense.offset[end] = 0;
    std::int64_t stride = region.width;
    for (Axis& axis : dense.axes()) {
        axis.stride[end] = stride;
        stride *= axis.extent;
    }
    return dense;
}

bool is_shift(const Region& region) {
    std::int64_t inner_span = region.width;
    for (const Axis& axis : region.axes()) {
        if (axis.stride.src != axis.stride.dest || axis.stride.dest < inner_span) return false;
        inner_span += (axis.extent - 1) * axis.stride.dest;
    }
    return true;
}

bool may_overlap(const Region& region) {
    const auto footprint = [&](End end) {
        Footprint bytes{{}, {}, region.offset[end], region.width};
        for (const Axis& axis : region.axes()) {
            bytes.shape.push_back(axis.extent);
            bytes.strides.push_back(axis.stride[end]);
        }
        return bytes;
    };
    return may_overlap(footprint(End::src), footprint(End::dest));
}

Pieces::Pieces(const Region& region, std::int64_t max_bytes)
    : inner_{region.offset, region.width}, cuts_width_{region.width > max_bytes} {
    std::span<const Axis> rest = region.axes();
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
    for (const Axis& axis : rest) {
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
    for (const Axis& axis : outer_.axes()) {
        piece.offset.advance(axis.stride, index % axis.extent);
        index /= axis.extent;
    }
    return piece;
}

}  // namespace detail
}  // namespace v2
}  // namespace yoke
