// Turning a problem file's contents into work on a device.
#pragma once

#include "t1/problem.hpp"

#include <yoke/autotune.hpp>
#include <yoke/context.hpp>

namespace yoke::t1 {

/// Allocates and fills the arguments, with the same values in every process. The result does not refer to `problem`.
/// Its space leaves out the work-groups that are too large for the device. With `plain_comparison`, each output is held
/// to its `tolerance`, whatever method the file names.
/// Throws InvalidArgument, OutOfMemory, or Unsupported for a Symbol argument on a device that has no symbols.
TuningProblem bind(const Problem& problem, const Context& context, bool plain_comparison = false);

}  // namespace yoke::t1
