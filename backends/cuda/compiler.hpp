// From source to a cubin or PTX, through NVRTC. It needs no device.
#pragma once

#include "backend/program.hpp"
#include "backend/source.hpp"
#include "cuda/nvrtc.hpp"

#include <string>

namespace yoke::cuda {

std::string compiler_identity(const Toolchain& toolchain);

backend::Binary compile(const Toolchain& toolchain, const backend::Source& source);

}  // namespace yoke::cuda
