// Holding a candidate's output against what is expected.
#pragma once

#include <yoke/autotune.hpp>

#include <string>

namespace yoke::detail {

/// For contiguous host arrays of one shape and dtype. Empty if they agree; otherwise it names the first difference.
std::string first_difference(const Array& actual, const Array& expected, const Tolerance& tolerance);

}  // namespace yoke::detail
