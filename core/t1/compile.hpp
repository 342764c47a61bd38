// Compiling a problem file's kernel for one configuration.
#pragma once

#include "t1/problem.hpp"

#include <yoke/context.hpp>
#include <yoke/problem_file.hpp>

namespace yoke::t1 {

/// `source` is the problem's own, or its reference. Throws CompileError or InvalidArgument.
ProblemFile::Compiled compile(const Problem& problem, const KernelSource& source, const Context& context,
                              const Config& config);

}  // namespace yoke::t1
