// How a candidate's outputs are judged.
#pragma once

#include "t1/arguments.hpp"

#include <yoke/autotune.hpp>

namespace yoke::t1 {

/// An output that must match `expected`, a contiguous host array, by the reference's method.
TuningOutput output_with_reference(const Array& array, const Array& expected, const Reference& reference);

}  // namespace yoke::t1
