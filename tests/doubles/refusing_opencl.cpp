// Loaded before the OpenCL backend, it stands in front of the real driver and refuses every import.
#define CL_TARGET_OPENCL_VERSION 300
#include <yoke/api.hpp>

#include <CL/cl.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" YOKE_API cl_mem clCreateBufferWithProperties(cl_context /*context*/, const cl_mem_properties* /*properties*/,
                                                        cl_mem_flags /*flags*/, std::size_t /*size*/, void* /*host*/,
                                                        cl_int* status) {
    *status = CL_INVALID_VALUE;
    return nullptr;
}
