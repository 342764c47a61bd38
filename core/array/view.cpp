// NumPy's basic indexing.
#include <yoke/array.hpp>

#include "array/layout.hpp"
#include "backend/fail.hpp"

#include <algorithm>
#include <bitset>

namespace yoke {
inline namespace v2 {
namespace {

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

Array Array::view(std::span<const Index> indices) const {
    const auto consumed = static_cast<std::size_t>(
        std::ranges::count_if(indices, [](const Index& index) { return index.kind_ != Index::Kind::insertion; }));
    if (consumed > rank()) fail("{} indices are too many for an array of shape {}", consumed, shape_.to_string());

    Array result{buffer_, dtype_, {}, {}, offset_};
    Shape padded;
    bool row_major = padded_shape_.has_value();
    bool kept_an_axis = false;
    std::size_t axis = 0;
    const auto keep = [&](const Slice& slice) {
        const Selection selection = select(slice, shape_[axis], axis);
        result.offset_ += selection.start * strides_[axis];
        result.shape_.push_back(selection.count);
        result.strides_.push_back(selection.step * strides_[axis]);
        padded.push_back(padded_shape_ ? (*padded_shape_)[axis] : 0);
        row_major = row_major && selection.step == 1;
        kept_an_axis = true;
        ++axis;
    };

    for (const Index& index : indices) {
        if (index.kind_ == Index::Kind::slice) {
            keep(index.slice_);
        } else if (index.kind_ == Index::Kind::insertion) {
            result.shape_.push_back(1);
            result.strides_.push_back(0);
            padded.push_back(1);
        } else {
            const std::int64_t position = index.slice_.start.value_or(0);
            if (position < -shape_[axis] || position >= shape_[axis]) {
                fail("the index {} is out of range for axis {} of an array of shape {}", position, axis,
                     shape_.to_string());
            }
            result.offset_ += (position < 0 ? position + shape_[axis] : position) * strides_[axis];
            // The stride of an earlier axis would still step over this one, unless it took no room.
            row_major = row_major && (!kept_an_axis || (*padded_shape_)[axis] == 1);
            ++axis;
        }
    }
    while (axis < rank()) keep(all);

    if (result.size() == 0) result.offset_ = 0;
    if (row_major) result.padded_shape_ = padded;
    return result;
}

Array Array::permute(const Shape& axes) const {
    const auto count = static_cast<std::int64_t>(rank());
    Array result{buffer_, dtype_, {}, {}, offset_};
    std::bitset<max_rank> seen;
    for (const std::int64_t given : axes) {
        if (given < -count || given >= count) break;
        const auto axis = static_cast<std::size_t>(given < 0 ? given + count : given);
        seen.set(axis);
        result.shape_.push_back(shape_[axis]);
        result.strides_.push_back(strides_[axis]);
    }
    if (axes.rank() != rank() || seen.count() != rank()) {
        fail("{} is not a permutation of the axes of an array of shape {}", axes.to_string(), shape_.to_string());
    }
    return result.shape_ == shape_ && result.strides_ == strides_ ? *this : result;
}

Array Array::reinterpret(DType dtype) const {
    if (dtype.size != dtype_.size)
        fail("cannot reinterpret {} as {}, which has another size", dtype_.name(), dtype.name());
    Array result = *this;
    result.dtype_ = dtype;
    return result;
}

Array Array::broadcast_to(const Shape& shape) const {
    detail::checked_bytes(shape, dtype_);
    Array result{buffer_, dtype_, shape, {}, offset_};
    bool fits = shape.rank() >= rank();
    for (std::size_t axis = 0; fits && axis < shape.rank(); ++axis) {
        const bool is_new = axis + rank() < shape.rank();
        const std::size_t own = axis + rank() - shape.rank();
        const bool repeats = is_new || shape_[own] == 1;
        fits = repeats || shape_[own] == shape[axis];
        result.strides_.push_back(repeats ? 0 : strides_[own]);
    }
    if (!fits) fail("cannot broadcast the shape {} to {}", shape_.to_string(), shape.to_string());
    return shape == shape_ ? *this : result;
}

}  // namespace v2
}  // namespace yoke
