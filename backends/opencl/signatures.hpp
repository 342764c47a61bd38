// Kernels' parameters. The driver gives each type's name as the source spells it, and no sizes.
#pragma once

#include "backend/signature.hpp"
#include "opencl/context.hpp"

#include <functional>
#include <string_view>
#include <vector>

namespace yoke::opencl {

/// Builds the program's source again, with more text after it.
using Rebuild = std::function<cl::Program(std::string_view appendix)>;

/// If a parameter's type is a struct or a typedef, this asks the device what it is, at the cost of a second build.
std::vector<backend::Signature> signatures_of(const Context& context, const cl::Program& program,
                                              const Rebuild& rebuild);

}  // namespace yoke::opencl
