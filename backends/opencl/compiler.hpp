// From source to a built program.
#pragma once

#include "backend/program.hpp"
#include "backend/source.hpp"
#include "opencl/context.hpp"

#include <string>

namespace yoke::opencl {

std::string compiler_identity(const Device& device);

backend::Build compile(const Context& context, const backend::Source& source);

}  // namespace yoke::opencl
