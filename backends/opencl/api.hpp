// OpenCL's C++ bindings as this backend uses them, and their errors as Yoke's.
#pragma once

// The bindings keep to OpenCL 1.2, the floor. What is newer is called through the C API, after a check.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <string_view>

namespace yoke::opencl {

[[noreturn]] void throw_error(cl_int status, std::string_view doing);

/// `doing` completes "OpenCL failed while ...".
inline void check(cl_int status, std::string_view doing) {
    if (status != CL_SUCCESS) throw_error(status, doing);
}

/// For the outcome of queued work. After a command has aborted the context's state is undefined, whatever the code.
void check_work(cl_int status, std::string_view doing);

/// The answer to one of the `getInfo` queries.
template <typename T, typename Object>
T query(const Object& object, cl_uint name) {
    T value{};
    check(object.getInfo(name, &value), "querying the driver");
    return value;
}

}  // namespace yoke::opencl
