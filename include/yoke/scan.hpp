// Running totals, and keeping the elements that meet a condition.
//
// Each call enqueues its work and does not wait. Its results may overlap its operands. It throws InvalidArgument,
// having enqueued nothing, if an axis, shape or dtype does not fit.
#pragma once

#include <yoke/api.hpp>
#include <yoke/expression.hpp>
#include <yoke/queue.hpp>
#include <yoke/reduce.hpp>

#include <cstdint>
#include <optional>

namespace yoke {
inline namespace v2 {

struct ScanOptions {
    std::int64_t axis = -1;
    bool exclusive = false;  ///< Each total leaves out its own element, so the first is the reduction's identity.
};

/// The running totals along an axis, in the dtype of `dest`, which has the shape of `src`. In a Reduction of your own,
/// `a` is the earlier value, so it need not be commutative. The same layout, device and configuration give the same
/// bits.
YOKE_API void scan(const CommandQueue& queue, const Expression& src, const Array& dest, const Reduction& reduction,
                   const ScanOptions& options = {});

struct CompressOptions {
    /// The condition has an element for each slice along this axis, and whole slices are kept.
    std::optional<std::int64_t> axis{};
};

/// Puts the values where the condition is not zero at the start of `dest`, which has one axis, in row-major order.
/// `count`, an integer of 32 or 64 bits, gets how many there are, even if `dest` has room for fewer. The rest of `dest`
/// stays as it is.
YOKE_API void compress(const CommandQueue& queue, const Expression& condition, const Expression& values,
                       const Array& dest, const Array& count, const CompressOptions& options = {});

/// The same for the places where the condition is not zero, as int32 or int64. A `dest` with one axis gets row-major
/// places, as from NumPy's `flatnonzero`. One with a column for each axis gets indices, as from `argwhere`.
YOKE_API void nonzero(const CommandQueue& queue, const Expression& condition, const Array& dest, const Array& count);

}  // namespace v2
}  // namespace yoke
