// Compiling with NVRTC for a GPU that is not here.
#pragma once

#include "backend/compiler.hpp"

#include <memory>
#include <string>

namespace yoke::cuda {

/// Null unless the architecture is named like "sm_90".
std::unique_ptr<backend::OfflineCompiler> open_offline_compiler(const std::string& architecture);

}  // namespace yoke::cuda
