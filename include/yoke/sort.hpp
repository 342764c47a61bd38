// Sorting along an axis, and picking the greatest or least elements.
//
// Elements may be of any real dtype. Equal ones keep their order, and -0 equals 0. NaN comes last in either direction.
// Each call enqueues its work and does not wait. Its results may overlap its operands, but not each other. It throws
// InvalidArgument, having enqueued nothing, if an axis, shape or dtype does not fit.
#pragma once

#include <yoke/api.hpp>
#include <yoke/expression.hpp>
#include <yoke/queue.hpp>

#include <cstdint>

namespace yoke {
inline namespace v2 {

struct SortOptions {
    std::int64_t axis = -1;
    bool descending = false;
};

/// `dest` has the shape and dtype of `src`.
YOKE_API void sort(const CommandQueue& queue, const Expression& src, const Array& dest,
                   const SortOptions& options = {});

/// The indices along the axis that would sort `src`, as int32 or int64.
YOKE_API void argsort(const CommandQueue& queue, const Expression& src, const Array& indices,
                      const SortOptions& options = {});

/// Sorts the keys, and moves a value with each. The values broadcast to the keys' shape.
YOKE_API void sort_by_key(const CommandQueue& queue, const Expression& keys, const Expression& values,
                          const Array& sorted_keys, const Array& sorted_values, const SortOptions& options = {});

struct TopOptions {
    std::int64_t axis = -1;
    bool smallest = false;
};

/// The first k elements of a descending sort, or of an ascending one if `smallest`, and their indices as int32 or
/// int64. k is the extent of both results along the axis.
YOKE_API void top_k(const CommandQueue& queue, const Expression& src, const Array& values, const Array& indices,
                    const TopOptions& options = {});

}  // namespace v2
}  // namespace yoke
