#include "common/nvml.hpp"

#include <dlfcn.h>

namespace yoke::nvml {
namespace {

/// Declared here, so that building does not need NVML's header. Each returns 0 for success.
struct Library {
    int (*find_device)(const char* uuid, void** device) = nullptr;
    int (*total_energy)(void* device, unsigned long long* millijoules) = nullptr;
};

Library open_library() {
    void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) return {};
    const auto start = reinterpret_cast<int (*)()>(dlsym(library, "nvmlInit_v2"));
    if (start == nullptr || start() != 0) return {};
    return {reinterpret_cast<decltype(Library::find_device)>(dlsym(library, "nvmlDeviceGetHandleByUUID")),
            reinterpret_cast<decltype(Library::total_energy)>(dlsym(library, "nvmlDeviceGetTotalEnergyConsumption"))};
}

}  // namespace

std::optional<double> joules_used(const backend::Uuid& gpu) {
    static const Library library = open_library();
    void* device = nullptr;
    unsigned long long millijoules = 0;
    if (library.find_device == nullptr || library.total_energy == nullptr ||
        library.find_device(("GPU-" + backend::to_string(gpu)).c_str(), &device) != 0 ||
        library.total_energy(device, &millijoules) != 0)
        return std::nullopt;
    return static_cast<double>(millijoules) / 1000;
}

}  // namespace yoke::nvml
