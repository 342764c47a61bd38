// The names of base/number.hpp, which every built-in uses.
#pragma once

#include "base/number.hpp"

namespace yoke::kernels {

using detail::describe_range;
using detail::is_complex;
using detail::is_floating;
using detail::is_integer;
using detail::is_plain_number;
using detail::Number;
using detail::Scalar;

}  // namespace yoke::kernels
