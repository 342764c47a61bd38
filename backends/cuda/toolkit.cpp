#include "cuda/toolkit.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

namespace yoke::cuda {

namespace fs = std::filesystem;
using namespace std::string_literals;

namespace {

/// 0 if the folder has no toolkit's headers.
int version_of_headers(const fs::path& folder) {
    std::ifstream header{folder / "cuda_runtime_api.h"};
    constexpr std::string_view definition = "#define CUDART_VERSION ";
    for (std::string line; std::getline(header, line);) {
        if (line.starts_with(definition)) return std::atoi(line.c_str() + definition.size());
    }
    return 0;
}

}  // namespace

std::vector<fs::path> toolkit_roots(int major) {
    std::vector<fs::path> roots;
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
        if (const char* root = std::getenv(variable); root != nullptr && *root == '/') roots.emplace_back(root);
    }
    roots.emplace_back(fmt::format("/usr/local/cuda-{}", major));
    roots.emplace_back("/usr/local/cuda");
    // In a Python environment this plugin is in yoke/lib, beside NVIDIA's own packages.
    Dl_info plugin{};
    dladdr(reinterpret_cast<void*>(&toolkit_roots), &plugin);
    const fs::path packages = fs::path{plugin.dli_fname}.parent_path().parent_path().parent_path() / "nvidia";
    for (const std::string& package : {fmt::format("cu{}", major), "cuda_nvrtc"s, "cufft"s})
        roots.push_back(packages / package);
    return roots;
}

ToolkitHeaders find_toolkit_headers(const fs::path& library, int version) {
    const fs::path own_root = library.parent_path().parent_path();
    std::vector<fs::path> roots = toolkit_roots(version / 1000);
    // NVIDIA's Python packages for CUDA 12 give each part of the toolkit a folder of its own.
    roots.insert(roots.begin(), {own_root, own_root.parent_path() / "cuda_runtime"});
    roots.emplace_back(fmt::format("/usr/local/cuda-{}.{}", version / 1000, version % 1000 / 10));
    roots.emplace_back("/usr");

    ToolkitHeaders best;
    for (const fs::path& root : roots) {
        const int found = version_of_headers(root / "include");
        if (found / 1000 != version / 1000 || std::abs(found - version) >= std::abs(best.version - version)) continue;
        // CUDA 13 moved its C++ library into a subfolder.
        best = {found, {root / "include", root / "include/cccl"}};
        if (root.filename() != "cuda_runtime") continue;
        for (const char* part : {"cuda_cccl", "cuda_nvcc"})
            best.folders.push_back(root.parent_path() / part / "include");
    }
    return best;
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
