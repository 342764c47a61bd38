#include "opencl/api.hpp"

#include "base/fail.hpp"

#include <string>

namespace yoke::opencl {
namespace {

// NVIDIA's own code for an illegal memory access.
constexpr cl_int nvidia_illegal_access = -9999;

std::string name_of(cl_int status) {
#define YOKE_NAME(code) \
    case code: return #code;
    // clang-format off
    switch (status) {
        YOKE_NAME(CL_DEVICE_NOT_FOUND) YOKE_NAME(CL_DEVICE_NOT_AVAILABLE) YOKE_NAME(CL_COMPILER_NOT_AVAILABLE)
        YOKE_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE) YOKE_NAME(CL_OUT_OF_RESOURCES) YOKE_NAME(CL_OUT_OF_HOST_MEMORY)
        YOKE_NAME(CL_PROFILING_INFO_NOT_AVAILABLE) YOKE_NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED)
        YOKE_NAME(CL_BUILD_PROGRAM_FAILURE) YOKE_NAME(CL_MAP_FAILURE) YOKE_NAME(CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
        YOKE_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) YOKE_NAME(CL_INVALID_VALUE)
        YOKE_NAME(CL_INVALID_DEVICE) YOKE_NAME(CL_INVALID_CONTEXT) YOKE_NAME(CL_INVALID_COMMAND_QUEUE)
        YOKE_NAME(CL_INVALID_MEM_OBJECT) YOKE_NAME(CL_INVALID_IMAGE_SIZE) YOKE_NAME(CL_INVALID_BINARY)
        YOKE_NAME(CL_INVALID_BUILD_OPTIONS) YOKE_NAME(CL_INVALID_KERNEL_NAME) YOKE_NAME(CL_INVALID_ARG_VALUE)
        YOKE_NAME(CL_INVALID_ARG_SIZE) YOKE_NAME(CL_INVALID_KERNEL_ARGS) YOKE_NAME(CL_INVALID_WORK_GROUP_SIZE)
        YOKE_NAME(CL_INVALID_EVENT) YOKE_NAME(CL_INVALID_OPERATION) YOKE_NAME(CL_INVALID_BUFFER_SIZE)
        YOKE_NAME(CL_INVALID_GLOBAL_WORK_SIZE) YOKE_NAME(CL_INVALID_PROPERTY)
        case nvidia_illegal_access: return "an illegal memory access";
        default: return "error";
    }
    // clang-format on
#undef YOKE_NAME
}

std::string message(cl_int status, std::string_view doing) {
    return fmt::format("OpenCL failed while {}: {} ({})", doing, name_of(status), status);
}

}  // namespace

void throw_error(cl_int status, std::string_view doing) {
    switch (status) {
        case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        case CL_OUT_OF_HOST_MEMORY:
        case CL_INVALID_BUFFER_SIZE: throw OutOfMemory{message(status, doing)};
        // Our queues are always valid, but NVIDIA's driver says otherwise after a fault.
        case CL_INVALID_COMMAND_QUEUE:
        case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        case nvidia_illegal_access: throw DeviceLost{message(status, doing)};
        default: throw Error{message(status, doing)};
    }
}

void check_work(cl_int status, std::string_view doing) {
    if (status < CL_SUCCESS) throw DeviceLost{message(status, doing)};
}

}  // namespace yoke::opencl
