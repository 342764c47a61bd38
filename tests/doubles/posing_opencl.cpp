// Loaded before the OpenCL backend, it makes a CPU's driver pose as a GPU's, with work-groups of 256 and 64 KiB of
// local memory. Yoke then runs the kernels that it would on a GPU. Variables change the pose:
//
// POSE_GROUP         the device's limit on a work-group
// POSE_KERNEL_GROUP  a lower one, which every kernel reports
// POSE_KHRONOS       Intel's own extensions are hidden
// POSE_SOURCES       a folder that gets each portable source, with its defines and without the prelude
#define CL_TARGET_OPENCL_VERSION 300
#include "doubles/real_opencl.hpp"

#include <yoke/api.hpp>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <span>
#include <string>
#include <string_view>

namespace {

std::size_t setting(const char* name, std::size_t usual) {
    const char* const text = std::getenv(name);
    return text != nullptr ? std::stoul(text) : usual;
}

void limit(void* value, std::size_t most) {
    *static_cast<std::size_t*>(value) = std::min(*static_cast<std::size_t*>(value), most);
}

void hide_intels_extensions(std::span<char> list) {
    const std::string_view text{list.data(), list.size()};
    for (std::size_t at = text.find("cl_intel"); at != std::string_view::npos; at = text.find("cl_intel", at))
        list[at] = 'x';
}

/// The file is named for the source, and says whether it asked for sub-groups.
void save_source(const std::string& folder, std::string_view text) {
    const std::size_t defines = text.find("#line 1 \"defines\"");
    if (!text.starts_with("#line 1 \"yoke prelude\"") || defines == std::string_view::npos) return;
    const bool sub_groups = text.find("#define YOKE_SUB_GROUPS 0") == std::string_view::npos;
    text.remove_prefix(defines);
    const std::size_t name = text.find("#line 1 \"", 1) + 9;
    std::ofstream{folder + "/" + std::string{text.substr(name, text.find_first_of(".\"", name) - name)} + "-" +
                  std::to_string(std::hash<std::string_view>{}(text)) + (sub_groups ? ".sub-groups" : "") + ".kernel"}
        << text;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

YOKE_API cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, std::size_t room, void* value,
                                std::size_t* size) {
    const cl_int status = REAL(clGetDeviceInfo)(device, name, room, value, size);
    if (status != CL_SUCCESS || value == nullptr) return status;
    if (name == CL_DEVICE_TYPE) *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    if (name == CL_DEVICE_LOCAL_MEM_SIZE) limit(value, 64 << 10);
    if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE) limit(value, setting("POSE_GROUP", 256));
    if (name == CL_DEVICE_MAX_NUM_SUB_GROUPS)
        *static_cast<cl_uint*>(value) = static_cast<cl_uint>(setting("POSE_GROUP", 256) / 4);
    if (name == CL_DEVICE_EXTENSIONS && setting("POSE_KHRONOS", 0) != 0)
        hide_intels_extensions({static_cast<char*>(value), room});
    return status;
}

YOKE_API cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                                         std::size_t room, void* value, std::size_t* size) {
    const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, name, room, value, size);
    if (status == CL_SUCCESS && value != nullptr && name == CL_KERNEL_WORK_GROUP_SIZE)
        limit(value, setting("POSE_KERNEL_GROUP", setting("POSE_GROUP", 256)));
    return status;
}

YOKE_API cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                              const std::size_t* lengths, cl_int* status) {
    if (const char* const folder = std::getenv("POSE_SOURCES")) save_source(folder, texts[0]);
    return REAL(clCreateProgramWithSource)(context, count, texts, lengths, status);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
