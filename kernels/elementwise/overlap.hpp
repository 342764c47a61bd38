// Whether writing one array could change another.
#pragma once

#include <yoke/array.hpp>

namespace yoke::kernels {

/// False only if no byte is in both. It tells apart the usual views that interleave, such as a matrix's columns.
bool may_overlap(const Array& a, const Array& b);

}  // namespace yoke::kernels
