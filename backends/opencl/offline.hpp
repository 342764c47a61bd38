// Compiling for an AMD GPU with clang, and for an Intel GPU with ocloc. Neither needs the GPU or its driver.
#pragma once

#include "backend/compiler.hpp"

#include <memory>
#include <string>

namespace yoke::opencl {

/// AMD's architectures are named like "gfx90a". Intel's have no pattern, so any other word is taken for one of them.
std::unique_ptr<backend::OfflineCompiler> open_offline_compiler(const std::string& architecture);

}  // namespace yoke::opencl
