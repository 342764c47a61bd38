// Finding the CUDA toolkit's files at run time.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace yoke::cuda {

/// Where a toolkit of this major version may be, best first.
std::vector<std::filesystem::path> toolkit_roots(int major);

struct ToolkitHeaders {
    int version = 0;                   ///< 1000 * major + 10 * minor.
    std::vector<std::string> folders;  ///< Empty if there are none.
};

/// The headers for a library at this path and of this version: of the same version if possible, and never of another
/// major one.
ToolkitHeaders find_toolkit_headers(const std::filesystem::path& library, int version);

/// A handle from `dlopen`, which searches the loader's path before those roots. Null if there is no such library.
void* open_toolkit_library(const std::string& name, int major);

}  // namespace yoke::cuda
