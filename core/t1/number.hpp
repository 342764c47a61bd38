// Numbers in memory whose type is known only at run time.
#pragma once

#include "t1/datum.hpp"

#include <yoke/dtype.hpp>

#include <cstddef>

namespace yoke::t1 {

/// A real is truncated for an integer type. Throws InvalidArgument if the value is no number, or does not fit.
void store_number(DType type, const Datum& value, std::byte* dest);

/// `type` is a real one.
double load_real(DType type, const std::byte* source);

}  // namespace yoke::t1
