#include "cuda/driver.hpp"

#include "base/fail.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace yoke::cuda {
namespace {

constexpr int oldest_version = 12000;

// After these the context is unusable. They are numbers because CUDA 12.0 has no name for some.
constexpr std::array fatal_codes{214, 220, 226, 700, 702, 709, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};

template <typename Function>
bool resolve(PFN_cuGetProcAddress_v12000 get_address, Function& function, const char* name, int version) {
    void* address = nullptr;
    get_address(name, &address, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr);
    function = reinterpret_cast<Function>(address);
    return address != nullptr;
}

}  // namespace

Driver cu;

std::string version_text(int version) {
    return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string driver_version() {
    constexpr std::string_view prefix = "libcuda.so.";
    Dl_info library{};
    std::error_code ignored;
    const bool found = dladdr(reinterpret_cast<void*>(cu.DriverGetVersion), &library) != 0;
    const std::string name = std::filesystem::canonical(found ? library.dli_fname : "", ignored).filename();
    const bool has_release = name.starts_with(prefix) && name.find('.', prefix.size()) != std::string::npos;
    return version_text(cu.version) + (has_release ? fmt::format(" ({})", name.substr(prefix.size())) : "");
}

void start_driver() {
    void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) fail<Error>("there is no NVIDIA driver: {}", dlerror());

    // A stub library cannot look up entry points, so these two come straight from it.
    cu.Init = reinterpret_cast<PFN_cuInit_v2000>(dlsym(library, "cuInit"));
    cu.DriverGetVersion = reinterpret_cast<PFN_cuDriverGetVersion_v2020>(dlsym(library, "cuDriverGetVersion"));
    if (cu.Init == nullptr || cu.DriverGetVersion == nullptr) fail<Error>("libcuda.so.1 is not a CUDA driver");
    const CUresult started = cu.Init(0);
    if (started == CUDA_ERROR_STUB_LIBRARY) fail<Error>("libcuda.so.1 is the toolkit's stub, not a driver");
    if (started == CUDA_ERROR_NO_DEVICE) fail<Error>("the driver found no GPU; is CUDA_VISIBLE_DEVICES hiding it?");

    cu.DriverGetVersion(&cu.version);
    const auto get_address = reinterpret_cast<PFN_cuGetProcAddress_v12000>(dlsym(library, "cuGetProcAddress_v2"));
    if (get_address == nullptr || (started == CUDA_SUCCESS && cu.version < oldest_version)) {
        fail<Error>("the driver is for CUDA {}, and {} is the oldest that works", version_text(cu.version),
                    version_text(oldest_version));
    }
    resolve(get_address, cu.GetErrorName, "cuGetErrorName", 6000);
    resolve(get_address, cu.GetErrorString, "cuGetErrorString", 6000);
    check(started, "starting the driver");

    const auto require = [&](auto& function, const char* name, int version) {
        if (!resolve(get_address, function, name, version)) fail<Error>("the driver has no {}", name);
    };
#define YOKE_REQUIRE(name, version) require(cu.name, "cu" #name, version);
    YOKE_CUDA_FUNCTIONS(YOKE_REQUIRE)
#undef YOKE_REQUIRE
    resolve(get_address, cu.FuncGetParamInfo, "cuFuncGetParamInfo", 12040);
    // An older driver has another function of this name.
    if (cu.version >= 12030) resolve(get_address, cu.GraphAddDependencies, "cuGraphAddDependencies", 12030);
}

void throw_error(CUresult result, std::string_view doing) {
    const char* name = nullptr;
    const char* meaning = nullptr;
    if (cu.GetErrorName != nullptr) cu.GetErrorName(result, &name);
    if (cu.GetErrorString != nullptr) cu.GetErrorString(result, &meaning);
    const int code = static_cast<int>(result);
    const std::string message =
        fmt::format("CUDA failed while {}: {} ({})", doing, meaning != nullptr ? meaning : "unknown error",
                    name != nullptr ? name : std::to_string(code));
    if (std::ranges::count(fatal_codes, code) != 0) throw DeviceLost{message};
    if (result == CUDA_ERROR_OUT_OF_MEMORY) throw OutOfMemory{message};
    if (result == CUDA_ERROR_NOT_SUPPORTED) throw Unsupported{message};
    throw Error{message};
}

}  // namespace yoke::cuda
