#include "cuda/cufft.hpp"

#include "base/fail.hpp"
#include "cuda/toolkit.hpp"

#include <dlfcn.h>

#include <cstdint>

namespace yoke::cuda {
namespace {

constexpr int oldest_major = 12;

/// CUDA 12 has libcufft.so.11, and 13 has libcufft.so.12.
std::string library_name(int cuda_major) {
    return fmt::format("libcufft.so.{}", cuda_major - 1);
}

Cufft load() {
    // One that is newer than the driver cannot run on it.
    const int driver_major = cu.version / 1000;
    void* library = nullptr;
    for (int major = driver_major; major >= oldest_major && library == nullptr; --major) {
        library = open_toolkit_library(library_name(major), major);
    }
    if (library == nullptr) {
        fail<Unsupported>("fft: there is no {}: install cuFFT, or set CUDA_HOME", library_name(driver_major));
    }
    Cufft functions{};
    const auto require = [&]<typename Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(dlsym(library, name));
        if (function == nullptr) fail<Unsupported>("fft: the installed cuFFT has no {}", name);
    };
    require(functions.Create, "cufftCreate");
    require(functions.Destroy, "cufftDestroy");
    require(functions.SetAutoAllocation, "cufftSetAutoAllocation");
    require(functions.MakePlanMany64, "cufftMakePlanMany64");
    require(functions.SetStream, "cufftSetStream");
    require(functions.SetWorkArea, "cufftSetWorkArea");
    require(functions.XtExec, "cufftXtExec");
    return functions;
}

}  // namespace

const Cufft& cufft() {
    static const Cufft functions = load();
    return functions;
}

void check_cufft(int result, std::string_view doing) {
    enum : std::uint8_t { success = 0, alloc_failed = 2, invalid_size = 8, not_implemented = 14, not_supported = 16 };
    const auto message = [&](std::string_view meaning) {
        return fmt::format("cuFFT failed while {}: {} ({})", doing, meaning, result);
    };
    switch (result) {
        case success: return;
        case alloc_failed: throw OutOfMemory{message("out of memory")};
        case invalid_size:
        case not_implemented:
        case not_supported: throw Unsupported{message("it has no transform of this size")};
        default: throw Error{message("error")};
    }
}

}  // namespace yoke::cuda
