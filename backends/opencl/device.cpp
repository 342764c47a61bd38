#include "opencl/device.hpp"

#include "base/fail.hpp"
#include "common/nvml.hpp"
#include "common/vulkan_memory.hpp"
#include "opencl/context.hpp"
#include "opencl/device_dialect.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

namespace yoke::opencl {
namespace {

std::string trimmed(std::string text) {
    text.erase(text.find_last_not_of(std::string_view{" \0", 2}) + 1);
    return text.erase(0, text.find_first_not_of(' '));
}

std::int64_t to_limit(std::size_t value) {
    return static_cast<std::int64_t>(std::min<std::size_t>(value, 1U << 20U));
}

}  // namespace

std::string setting(const char* variable) {
    const char* const value = std::getenv(variable);
    std::string text = trimmed(value != nullptr ? value : "");
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

Device::Device(cl::Platform platform, cl::Device device, std::size_t position)
    : platform_{std::move(platform)},
      device_{std::move(device)},
      position_{position},
      extensions_{" " + trimmed(query<std::string>(device_, CL_DEVICE_EXTENSIONS)) + " "},
      quirks_{quirks_of(platform_, device_)},
      shared_memory_{choose_shared_memory()},
      dialect_{dialect_of(*this)} {
    configure_driver(quirks_);
}

backend::Shortfalls Device::shortfalls() const noexcept {
    return {.slow_to_zero = quirks_.slow_fill,
            .largest_buffer = quirks_.narrow_offsets ? INT32_MAX : SIZE_MAX,
            .searches_working_directory = true};
}

bool Device::can_round_division_correctly() const {
    return (query<cl_device_fp_config>(device_, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
}

bool Device::has_host_memory() const {
    return query<cl_bool>(device_, CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE;
}

SharedMemory Device::choose_shared_memory() const {
    // Before OpenCL 2.0 the query fails, and leaves the 0.
    cl_device_svm_capabilities svm = 0;
    device_.getInfo(CL_DEVICE_SVM_CAPABILITIES, &svm);
    if ((svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) == 0) return SharedMemory::none;

    // On a discrete GPU fine-grained memory lives on the host, where kernels reach it slowly.
    const std::string wanted = setting("YOKE_OPENCL_SVM");
    if (!wanted.empty() && wanted != "fine" && wanted != "coarse")
        fail("YOKE_OPENCL_SVM is '{}', not coarse or fine", wanted);
    const bool fine = wanted.empty() ? has_host_memory() : wanted == "fine";
    return fine && (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0 ? SharedMemory::fine : SharedMemory::coarse;
}

bool Device::coherent_with_host() const {
    return is_cpu() || (has_host_memory() && shared_memory_ == SharedMemory::fine);
}

std::optional<double> Device::joules_used() const {
    const std::optional<backend::Uuid> id = uuid();
    return id ? nvml::joules_used(*id) : std::nullopt;
}

MappedMemory Device::mapped_memory() const {
    if (coherent_with_host()) return {MappedMemory::Kind::host};
    if (!uuid() || !has_extension("cl_khr_external_memory_opaque_fd")) {
        return {.reason = "its driver lacks cl_khr_external_memory_opaque_fd or cl_khr_device_uuid"};
    }
    return vulkan::mapped_memory(as_importer());
}

vulkan::Importer Device::as_importer() const {
    vulkan::Importer importer{uuid().value_or(backend::Uuid{})};
    if (!quirks_.uuid_differs_from_vulkans) importer.driver = query<backend::Uuid>(device_, CL_DRIVER_UUID_KHR);
    return importer;
}

bool Device::has_extension(std::string_view name) const {
    return extensions_.find(fmt::format(" {} ", name)) != std::string::npos;
}

bool Device::is_cpu() const {
    return (query<cl_device_type>(device_, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
}

std::optional<backend::Uuid> Device::uuid() const {
    backend::Uuid uuid{};
    if (!has_extension("cl_khr_device_uuid") || device_.getInfo(CL_DEVICE_UUID_KHR, &uuid) != CL_SUCCESS) return {};
    return uuid;
}

int Device::simd_group_size() const {
    if (is_cpu()) return 1;
    if (dialect_.sub_groups == Dialect::SubGroups::ptx || dialect_.sub_groups == Dialect::SubGroups::amd)
        return dialect_.sub_group_size;
    // Before OpenCL 3.0 the query fails, and leaves the 1.
    std::size_t multiple = 1;
    device_.getInfo(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, &multiple);
    return static_cast<int>(multiple);
}

DeviceLimits Device::limits() const {
    auto local = query<std::vector<std::size_t>>(device_, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    local.resize(3, 1);
    const std::int64_t groups_in_y_and_z = quirks_.short_grid ? 65535 : INT32_MAX;
    const auto size = [this](cl_device_info name) { return to_limit(query<std::size_t>(device_, name)); };
    return {.work_group_size = size(CL_DEVICE_MAX_WORK_GROUP_SIZE),
            .local_size = {to_limit(local[0]), to_limit(local[1]), to_limit(local[2])},
            .groups = {INT32_MAX, groups_in_y_and_z, groups_in_y_and_z},
            .local_memory = query<cl_ulong>(device_, CL_DEVICE_LOCAL_MEM_SIZE),
            .allocation = query<cl_ulong>(device_, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            .texture_side = {size(CL_DEVICE_IMAGE2D_MAX_WIDTH),
                             std::min(size(CL_DEVICE_IMAGE2D_MAX_WIDTH), size(CL_DEVICE_IMAGE2D_MAX_HEIGHT)),
                             std::min({size(CL_DEVICE_IMAGE3D_MAX_WIDTH), size(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                                       size(CL_DEVICE_IMAGE3D_MAX_DEPTH)})},
            .texture_layers = size(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE),
            .argument_bytes = query<std::size_t>(device_, CL_DEVICE_MAX_PARAMETER_SIZE),
            .loop_rounds = quirks_.loop_rounds};
}

std::string Device::unusable_reason() const {
    const std::string version = trimmed(query<std::string>(device_, CL_DEVICE_VERSION));
    if (version < "OpenCL 1.2") return fmt::format("it has {}, and 1.2 is the oldest that works", version);
    if (query<cl_bool>(device_, CL_DEVICE_AVAILABLE) == CL_FALSE) return "the driver says that it is not available";
    if (query<cl_bool>(device_, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) return "its driver has no compiler";
    return {};
}

DeviceInfo Device::describe() const {
    const std::string name = trimmed(query<std::string>(device_, CL_DEVICE_NAME));
    const std::string platform = trimmed(query<std::string>(platform_, CL_PLATFORM_NAME));
    const auto type = query<cl_device_type>(device_, CL_DEVICE_TYPE);
    const DeviceKind other_kind = is_cpu() ? DeviceKind::cpu : DeviceKind::accelerator;
    const std::optional<backend::Uuid> id = uuid();
    return {
        .name = name,
        .platform = platform,
        .driver_version = trimmed(query<std::string>(device_, CL_DRIVER_VERSION)),
        .identity = id ? backend::to_string(*id) : fmt::format("{}/{}/{}", platform, name, position_),
        .kind = (type & CL_DEVICE_TYPE_GPU) != 0 ? DeviceKind::gpu : other_kind,
        .compute_units = static_cast<int>(query<cl_uint>(device_, CL_DEVICE_MAX_COMPUTE_UNITS)),
        .simd_group_size = simd_group_size(),
        .total_memory = query<cl_ulong>(device_, CL_DEVICE_GLOBAL_MEM_SIZE),
        .cache_size = query<cl_ulong>(device_, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
        .limits = limits(),
        .capabilities = {.float64 = has_extension("cl_khr_fp64"),
                         .host_memory = has_host_memory(),
                         .textures = query<cl_bool>(device_, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE,
                         .shared_memory = shared_memory_,
                         .native_language = Language::opencl,
                         .sub_group_size = dialect_.sub_group_size,
                         .atomics64 = has_extension("cl_khr_int64_base_atomics") &&
                                      has_extension("cl_khr_int64_extended_atomics"),
                         // OpenCL does not promise it. NVIDIA does, and a CPU's work-groups are threads.
                         .forward_progress = dialect_.ptx != 0 || ((type & CL_DEVICE_TYPE_GPU) == 0 && is_cpu() &&
                                                                   quirks_.loop_rounds == INT64_MAX)},
        .unusable_reason = unusable_reason(),
    };
}

std::optional<std::size_t> Device::free_memory() const {
    std::vector<std::size_t> kibibytes;
    if (!has_extension("cl_amd_device_attribute_query") ||
        device_.getInfo(CL_DEVICE_GLOBAL_FREE_MEMORY_AMD, &kibibytes) != CL_SUCCESS || kibibytes.empty()) {
        return std::nullopt;
    }
    return kibibytes.front() * 1024;
}

std::unique_ptr<backend::Context> Device::create_context(void* native) const {
    return std::make_unique<Context>(*this, static_cast<cl_context>(native));
}

}  // namespace yoke::opencl
