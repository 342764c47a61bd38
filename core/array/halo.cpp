#include <yoke/halo_array.hpp>

#include "base/fail.hpp"
#include "base/rounding.hpp"
#include "layout/layout.hpp"

#include <yoke/queue.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

namespace yoke::detail {
namespace {

constexpr std::int64_t row_alignment = 128;

Array allocate_whole(const Context& context, DType dtype, const Shape& shape, const Shape& halo, ArrayOptions options) {
    if (shape.rank() < 1 || shape.rank() > 3 || halo.rank() != shape.rank()) {
        fail("a halo array needs a shape and a halo of the same 1 to 3 axes, not {} and {}", shape.to_string(),
             halo.to_string());
    }
    checked_bytes(shape, dtype);
    const std::int64_t line = row_alignment / std::gcd(row_alignment, static_cast<std::int64_t>(dtype.size));
    Shape whole;
    Shape padded;
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
        if (halo[axis] < 0 || std::max(halo[axis], shape[axis]) > INT64_MAX / 4) {
            fail("the halo {} does not fit the interior {}", halo.to_string(), shape.to_string());
        }
        const std::int64_t extent = shape[axis] + 2 * halo[axis];
        const bool is_long_row = axis != 0 && axis == shape.rank() - 1 && extent >= line;
        whole.push_back(extent);
        padded.push_back(is_long_row ? round_up(extent, line) : extent);
    }
    if (options.padded_shape.rank() == 0) options.padded_shape = padded;
    if (options.memory == Memory::pinned || options.memory == Memory::host)
        fail("a halo array cannot be in host memory");
    return {context, dtype, whole, options};
}

}  // namespace

Halo::Halo(const CommandQueue& queue, DType dtype, const Shape& shape, const Shape& halo, const ArrayOptions& options)
    : shape_{shape}, halo_{halo}, whole_{allocate_whole(queue.context(), dtype, shape, halo, options)} {
    queue.zero(whole_.buffer());
}

void Halo::set(const CommandQueue& queue, const Array& values) const {
    if (values.shape() != shape_ && values.shape() != whole_.shape()) {
        fail("values of shape {} fit neither the interior {} nor the whole {}", values.shape().to_string(),
             shape_.to_string(), whole_.shape().to_string());
    }
    (values.shape() == shape_ ? interior() : whole_).set(queue, values);
}

void Halo::set(const CommandQueue& queue, const void* values, std::size_t count) const {
    for (const Array& part : {interior(), whole_}) {
        if (to_int64(count) == part.size()) return part.set(queue, Array::borrow(values, part.dtype(), part.shape()));
    }
    fail("{} values fit neither the interior {} nor the whole {}", count, shape_.to_string(),
         whole_.shape().to_string());
}

Array Halo::interior() const {
    return region(Shape{std::vector<std::int64_t>(shape_.rank())}, shape_);
}

Array Halo::region(const Shape& start, const Shape& extents) const {
    std::vector<Index> slices;
    for (std::size_t axis = 0; axis < shape_.rank(); ++axis) {
        if (start.rank() != shape_.rank() || extents.rank() != shape_.rank() || start[axis] < -halo_[axis] ||
            extents[axis] < 0 || extents[axis] > shape_[axis] + halo_[axis] - start[axis]) {
            fail("a region of shape {} from {} is not within the interior {} and its halo {}", extents.to_string(),
                 start.to_string(), shape_.to_string(), halo_.to_string());
        }
        const std::int64_t first = start[axis] + halo_[axis];
        slices.emplace_back(Slice{first, first + extents[axis]});
    }
    return whole_.view(slices);
}

Array Halo::strip(std::size_t axis, Side side, bool ghost) const {
    const std::int64_t extent = shape_[axis];
    const std::int64_t width = halo_[axis];
    if (!ghost && width > extent) {
        fail("axis {} has no edge to send, as its halo of {} is wider than its interior of {}", axis, width, extent);
    }
    const std::int64_t low_start = ghost ? 0 : width;
    const std::int64_t start = side == Side::low ? low_start : extent + width - low_start;
    std::vector<Index> slices(axis, all);
    slices.emplace_back(Slice{start, start + width});
    return whole_.view(slices);
}

}  // namespace yoke::detail
