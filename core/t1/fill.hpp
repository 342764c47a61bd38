// Making the values of arguments and references.
#pragma once

#include "t1/arguments.hpp"

#include <yoke/array.hpp>

namespace yoke::t1 {

/// A host array of the argument's lanes, which is the same in every process. Throws InvalidArgument or OutOfMemory.
Array make_values(const KernelArgument& argument, const Fill& fill, const Scope& constants);

}  // namespace yoke::t1
