// The built-in functions of expressions.
#pragma once

#include "t1/datum.hpp"

#include <span>
#include <string_view>

namespace yoke::t1 {

using Function = Datum (*)(std::span<const Datum> arguments);

/// Throws InvalidArgument unless there is such a function, and it takes that many arguments.
Function find_function(std::string_view name, std::size_t argument_count);

}  // namespace yoke::t1
