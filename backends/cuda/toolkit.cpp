#include "cuda/toolkit.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>

namespace yoke::cuda {

namespace fs = std::filesystem;

std::vector<fs::path> toolkit_roots(int major) {
    std::vector<fs::path> roots;
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
        if (const char* root = std::getenv(variable); root != nullptr && *root == '/') roots.emplace_back(root);
    }
    roots.emplace_back(fmt::format("/usr/local/cuda-{}", major));
    roots.emplace_back("/usr/local/cuda");
    return roots;
}

void* open_toolkit_library(const std::string& name, int major) {
    void* library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
    for (const fs::path& root : toolkit_roots(major)) {
        for (const char* folder : {"lib64", "lib"}) {
            if (library == nullptr) library = dlopen((root / folder / name).c_str(), RTLD_NOW | RTLD_LOCAL);
        }
    }
    return library;
}

}  // namespace yoke::cuda
