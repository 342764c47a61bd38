// Reading and writing the elements that an array of indices names.
//
// Indices are integers of any dtype, and negative ones count from the end. One that is out of range reads 0 and writes
// nothing, and guard mode reports it. Each function throws InvalidArgument if an axis, shape or dtype does not fit.
#pragma once

#include <yoke/api.hpp>
#include <yoke/expression.hpp>
#include <yoke/queue.hpp>

#include <cstdint>

namespace yoke {
inline namespace v2 {

/// The slices of `src` along an axis that the indices name. Their axes take the place of that one.
[[nodiscard]] YOKE_API Expression take(const Expression& src, const Expression& indices, std::int64_t axis = -1);

/// The elements that each line of indices names in its own line of `src`, as for the result of `argsort`. Both have the
/// same rank, and their other axes broadcast together.
[[nodiscard]] YOKE_API Expression take_along_axis(const Expression& src, const Expression& indices,
                                                  std::int64_t axis = -1);

/// Stores the values in the elements of `dest` that `take_along_axis` would read, or that `take` would if the indices
/// have another rank. The values broadcast to the shape of that result. Of several for one element, any may stay.
/// Does not wait.
YOKE_API void put(const CommandQueue& queue, const Array& dest, const Expression& indices, const Expression& values,
                  std::int64_t axis = -1);

/// The same, but each value is added to its element, in no set order. Throws Unsupported for float64 on a device with
/// no 64-bit atomics.
YOKE_API void scatter_add(const CommandQueue& queue, const Array& dest, const Expression& indices,
                          const Expression& values, std::int64_t axis = -1);

}  // namespace v2
}  // namespace yoke
