// Finding the CUDA toolkit's files at run time.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace yoke::cuda {

/// Where a toolkit of this major version may be, best first.
std::vector<std::filesystem::path> toolkit_roots(int major);

/// A handle from `dlopen`, which searches the loader's path before those roots. Null if there is no such library.
void* open_toolkit_library(const std::string& name, int major);

}  // namespace yoke::cuda
