// Walking several arrays of one shape together, in as few loops as possible.
#pragma once

#include <yoke/shape.hpp>

#include <span>

namespace yoke::detail {

/// Drops the axes of one element, and joins each axis to the next wherever every layout only continues along it.
/// The elements keep their row-major order. The layouts have one shape, which is not empty.
void join_axes(std::span<Layout> layouts);

/// The same, after reordering and reversing axes so that the first layout goes forwards through its memory. So a
/// transposed or reversed array that is dense becomes one axis. Elements that had one index still have one index.
void merge_axes(std::span<Layout> layouts);

}  // namespace yoke::detail
