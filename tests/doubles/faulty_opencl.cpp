// An OpenCL driver with two platforms: one has no device, and the other fails when asked for its devices.
#define CL_TARGET_OPENCL_VERSION 300
#include <yoke/api.hpp>

#include <CL/cl_icd.h>

#include <array>
#include <cstring>
#include <string_view>

struct _cl_platform_id {
    const cl_icd_dispatch* dispatch;
    const char* name;
    cl_int status;
};

namespace {

cl_int platform_info(cl_platform_id platform, cl_platform_info name, std::size_t room, void* value, std::size_t* size) {
    const char* text = platform->name;
    if (name == CL_PLATFORM_EXTENSIONS) text = "cl_khr_icd";
    if (name == CL_PLATFORM_VERSION) text = "OpenCL 1.2 ";
    if (size != nullptr) *size = std::strlen(text) + 1;
    if (value != nullptr) std::strncpy(static_cast<char*>(value), text, room);
    return CL_SUCCESS;
}

cl_int device_ids(cl_platform_id platform, cl_device_type /*type*/, cl_uint /*room*/, cl_device_id* /*devices*/,
                  cl_uint* count) {
    if (count != nullptr) *count = 0;
    return platform->status;
}

cl_int platform_ids(cl_uint room, cl_platform_id* ids, cl_uint* count) {
    static cl_icd_dispatch dispatch{};
    dispatch.clGetPlatformInfo = platform_info;
    dispatch.clGetDeviceIDs = device_ids;
    static std::array platforms{_cl_platform_id{&dispatch, "Empty", CL_DEVICE_NOT_FOUND},
                                _cl_platform_id{&dispatch, "Faulty", CL_OUT_OF_RESOURCES}};
    if (count != nullptr) *count = platforms.size();
    for (std::size_t i = 0; i < room && i < platforms.size(); ++i) ids[i] = &platforms[i];
    return CL_SUCCESS;
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" YOKE_API void* clGetExtensionFunctionAddress(const char* name) {
    if (std::string_view{name} == "clGetPlatformInfo") return reinterpret_cast<void*>(platform_info);
    return std::string_view{name} == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(platform_ids) : nullptr;
}
