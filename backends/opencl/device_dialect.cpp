#include "opencl/device_dialect.hpp"

#include "base/fail.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace yoke::opencl {
namespace {

using SubGroups = Dialect::SubGroups;

// The sizes that the device headers are written for.
constexpr std::size_t least_sub_group = 4;
constexpr std::size_t greatest_sub_group = 64;

bool has_device_wide_fence(const cl::Device& device) {
    // OpenCL 2 requires it. OpenCL 3 made it optional, and added the query.
    cl_device_atomic_capabilities fences = 0;
    device.getInfo(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, &fences);
    return (fences & CL_DEVICE_ATOMIC_SCOPE_DEVICE) != 0 ||
           query<std::string>(device, CL_DEVICE_OPENCL_C_VERSION).starts_with("OpenCL C 2.");
}

/// Of those that a kernel may require. 0 if none will do.
std::size_t chosen_size(const Device& device) {
    auto sizes = query<std::vector<std::size_t>>(device.handle(), CL_DEVICE_SUB_GROUP_SIZES_INTEL);
    std::erase_if(sizes, [](std::size_t size) {
        return size < least_sub_group || size > greatest_sub_group || !std::has_single_bit(size);
    });
    if (sizes.empty()) return 0;
    if (const std::string wanted = setting("YOKE_OPENCL_SUB_GROUP_SIZE"); !wanted.empty()) {
        const auto found = std::ranges::find(sizes, wanted, [](std::size_t size) { return std::to_string(size); });
        if (found == sizes.end())
            fail("YOKE_OPENCL_SUB_GROUP_SIZE is '{}', not one of {}", wanted, fmt::join(sizes, ", "));
        return *found;
    }
    // A CPU's should fill its vectors. On a GPU the smallest leaves each work-item the most registers.
    const auto vector = query<cl_uint>(device.handle(), CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    return device.is_cpu() && std::ranges::count(sizes, vector) != 0 ? vector : std::ranges::min(sizes);
}

/// No kernel has smaller sub-groups than this, or the largest work-group would have too many.
std::size_t least_size(const cl::Device& device) {
    cl_uint most_sub_groups = 0;
    device.getInfo(CL_DEVICE_MAX_NUM_SUB_GROUPS, &most_sub_groups);
    if (most_sub_groups == 0) return 0;
    return std::min(std::bit_floor(query<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE) / most_sub_groups),
                    greatest_sub_group);
}

std::pair<SubGroups, std::size_t> sub_groups_of(const Device& device) {
    const cl::Device& handle = device.handle();
    if (device.quirks().sub_groups_in_lockstep) return {};
    if (device.has_extension("cl_nv_device_attribute_query"))
        return {SubGroups::ptx, query<cl_uint>(handle, CL_DEVICE_WARP_SIZE_NV)};
    if (device.has_extension("cl_amd_device_attribute_query") && !device.is_cpu())
        return {SubGroups::amd, query<cl_uint>(handle, CL_DEVICE_WAVEFRONT_WIDTH_AMD)};
    if (device.has_extension("cl_intel_subgroups") && device.has_extension("cl_intel_required_subgroup_size"))
        return {SubGroups::intel, chosen_size(device)};
    if (device.has_extension("cl_khr_subgroup_shuffle")) return {SubGroups::khronos, least_size(handle)};
    return {};
}

}  // namespace

Dialect dialect_of(const Device& device) {
    const cl::Device& handle = device.handle();
    Dialect dialect{.device_fence = has_device_wide_fence(handle),
                    .ballot = device.has_extension("cl_khr_subgroup_ballot"),
                    .fragile_barriers = device.quirks().fragile_barriers,
                    .plain_min_max = device.quirks().crashes_on_min_max,
                    .miscopies_structs = device.quirks().miscopies_structs};
    if (const auto [functions, size] = sub_groups_of(device); size >= least_sub_group) {
        dialect.sub_groups = functions;
        dialect.sub_group_size = static_cast<int>(size);
    }
    if (dialect.sub_groups == SubGroups::ptx) {
        dialect.ptx = static_cast<int>(10 * query<cl_uint>(handle, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                                       query<cl_uint>(handle, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
    }
    return dialect;
}

}  // namespace yoke::opencl
