#include "cuda/nvrtc.hpp"

#include "cuda/driver.hpp"
#include "cuda/toolkit.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>

namespace yoke::cuda {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_major = 12;

std::optional<Nvrtc> load(int major) {
    void* library = open_toolkit_library(fmt::format("libnvrtc.so.{}", major), major);
    if (library == nullptr) return std::nullopt;
    Nvrtc nvrtc;
    bool complete = true;
    const auto resolve = [&]<typename Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(dlsym(library, name));
        complete = complete && function != nullptr;
    };
#define YOKE_RESOLVE(name) resolve(nvrtc.name, "nvrtc" #name);
    YOKE_NVRTC_FUNCTIONS(YOKE_RESOLVE)
#undef YOKE_RESOLVE
    int minor = 0;
    int count = 0;
    if (!complete || nvrtc.Version(&major, &minor) != NVRTC_SUCCESS ||
        nvrtc.GetNumSupportedArchs(&count) != NVRTC_SUCCESS || count == 0) {
        return std::nullopt;
    }
    nvrtc.version = major * 1000 + minor * 10;
    nvrtc.architectures.resize(static_cast<std::size_t>(count));
    nvrtc.GetSupportedArchs(nvrtc.architectures.data());

    Dl_info found{};
    dladdr(reinterpret_cast<void*>(nvrtc.Version), &found);
    std::error_code ignored;
    const fs::path path = fs::canonical(found.dli_fname, ignored);
    nvrtc.file = fmt::format("{} {}", path.string(), fs::file_size(path, ignored));
    nvrtc.headers = find_toolkit_headers(path, nvrtc.version);
    // NVRTC opens its companion by bare name, which fails if their folder is not on the loader's path.
    const fs::path builtins = path.parent_path() / fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
    dlopen(builtins.c_str(), RTLD_NOW | RTLD_LOCAL);
    return nvrtc;
}

const Nvrtc* installed(int major) {
    static auto* const libraries = new std::map<int, std::optional<Nvrtc>>;
    static std::mutex mutex;
    const std::scoped_lock lock{mutex};
    if (!libraries->contains(major)) libraries->emplace(major, load(major));
    const std::optional<Nvrtc>& nvrtc = libraries->at(major);
    return nvrtc ? &*nvrtc : nullptr;
}

}  // namespace

Toolchain find_toolchain(int device_architecture, int driver_version) {
    // The driver's own generation first, then older ones. A newer one comes last: the driver may refuse its output.
    const int driver_major = driver_version / 1000;
    std::vector<int> majors;
    for (int major = driver_major; major >= oldest_major; --major) majors.push_back(major);
    majors.push_back(driver_major + 1);

    std::string too_new;
    for (const int major : majors) {
        const Nvrtc* nvrtc = installed(major);
        if (nvrtc == nullptr) continue;
        const auto above = std::ranges::upper_bound(nvrtc->architectures, device_architecture);
        if (above != nvrtc->architectures.begin()) {
            const int architecture = *std::prev(above);
            return {nvrtc, architecture, architecture == device_architecture, {}};
        }
        too_new += fmt::format("; NVRTC {} starts at sm_{}", version_text(nvrtc->version), *above);
    }
    return {.problem = too_new.empty()
                           ? fmt::format("there is no libnvrtc.so.{}: install NVRTC, or set CUDA_HOME", driver_major)
                           : fmt::format("no installed NVRTC supports sm_{}{}", device_architecture, too_new)};
}

}  // namespace yoke::cuda
