#include "cuda/device.hpp"

#include "common/nvml.hpp"
#include "common/vulkan_memory.hpp"
#include "cuda/context.hpp"

#include <algorithm>
#include <bit>
#include <fstream>

namespace yoke::cuda {

Device::Device(int ordinal) : ordinal_{ordinal} {
    check(cu.DeviceGet(&device_, ordinal), "finding a device");
    toolchain_ = find_toolchain(architecture(), cu.version);
}

int Device::architecture() const {
    return 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
           attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

int Device::attribute(CUdevice_attribute which) const {
    int value = 0;
    check(cu.DeviceGetAttribute(&value, which, device_), "querying a device");
    return value;
}

std::size_t Device::local_memory() const {
    return static_cast<std::size_t>(attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN));
}

backend::Uuid Device::uuid() const {
    CUuuid uuid{};
    check(cu.DeviceGetUuid(&uuid, device_), "querying a device");
    return std::bit_cast<backend::Uuid>(uuid);
}

DeviceInfo Device::describe() const {
    std::array<char, 256> name{};
    check(cu.DeviceGetName(name.data(), static_cast<int>(name.size() - 1), device_), "querying a device");
    std::size_t memory = 0;
    check(cu.DeviceTotalMem(&memory, device_), "querying a device");
    // Without this, the host crashes if it touches any managed memory while any kernel runs.
    const bool concurrent = attribute(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) != 0;
    return {
        .name = name.data(),
        .platform = "NVIDIA CUDA",
        .driver_version = driver_version(),
        .identity = backend::to_string(uuid()),
        .kind = DeviceKind::gpu,
        .compute_units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .simd_group_size = attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
        .total_memory = memory,
        .cache_size = static_cast<std::size_t>(attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)),
        .limits = {.work_group_size = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                   .local_size = {attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                                  attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                                  attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
                   .groups = {attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                              attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                              attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
                   .local_memory = local_memory(),
                   .allocation = memory,
                   .texture_side = {attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH),
                                    attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH),
                                    attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH)},
                   .texture_layers = attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS),
                   .argument_bytes = 4096},
        .capabilities = {.float64 = true,
                         .host_memory = integrated(),
                         .symbols = true,
                         .textures = true,
                         .shared_memory = concurrent ? SharedMemory::fine : SharedMemory::none,
                         .native_language = Language::cuda,
                         .sub_group_size = attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
                         .atomics64 = true,
                         .forward_progress = true},
        .unusable_reason = toolchain_.problem,
        .ordinal = ordinal_,
        .architecture = "sm_" + std::to_string(architecture()),
    };
}

std::optional<std::size_t> Device::free_memory() const {
    const Context context{*this, nullptr};
    const Current current{context.handle()};
    return available_memory();
}

std::size_t Device::available_memory() const {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cu.MemGetInfo(&free, &total), "querying free memory");
    if (!integrated()) return free;
    // The memory is the host's, and the driver leaves out the page cache, which Linux gives up on demand.
    std::ifstream figures{"/proc/meminfo"};
    std::size_t kibibytes = 0;
    for (std::string word; figures >> word;) {
        if (word == "MemAvailable:") figures >> kibibytes;
    }
    return std::min(std::max(free, kibibytes * 1024), total);
}

std::unique_ptr<backend::Context> Device::create_context(void* native) const {
    return std::make_unique<Context>(*this, static_cast<CUcontext>(native));
}

std::optional<double> Device::joules_used() const {
    return nvml::joules_used(uuid());
}

MappedMemory Device::mapped_memory() const {
    return integrated() ? MappedMemory{MappedMemory::Kind::host} : vulkan::mapped_memory({uuid()});
}

}  // namespace yoke::cuda
