#include "opencl/quirks.hpp"

#include <cstdlib>
#include <string>

namespace yoke::opencl {

Quirks quirks_of(const cl::Platform& platform, const cl::Device& device) {
    const auto name = query<std::string>(platform, CL_PLATFORM_NAME);
    if (name == "NVIDIA CUDA") {
        return {.understates_work_group_size = true,
                .short_grid = true,
                .slow_fill = true,
                .narrow_offsets = true,
                .uuid_differs_from_vulkans = true,
                .hangs_after_hand_over = true};
    }
    if (name == "Portable Computing Language") {
        const int major_version = std::atoi(query<std::string>(device, CL_DRIVER_VERSION).c_str());
        return {.misreads_layers = true,
                .sub_groups_in_lockstep = true,
                .fragile_barriers = major_version >= 7,
                .recomputes_wrongly = major_version >= 7};
    }
    if (name == "Intel(R) OpenCL") return {.crashes_on_min_max = true, .may_drop_sub_groups = true};
    if (name == "rusticl") {
        const bool is_software = query<std::string>(device, CL_DEVICE_NAME).starts_with("llvmpipe");
        return {
            .finish_ignores_flushed = true, .miscopies_structs = true, .loop_rounds = is_software ? 65535 : INT64_MAX};
    }
    return {};
}

void configure_driver(const Quirks& quirks) {
    // VkFFT's kernels and the user's meet the fault too, so rewriting Yoke's own would not do.
    if (quirks.recomputes_wrongly) setenv("POCL_PREGION_VALUE_REMAT", "0", 0);
}

}  // namespace yoke::opencl
