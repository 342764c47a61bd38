// The baseline for FFTs on OpenCL. VkFFT's header is slow to compile, so it has a file to itself.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <functional>

namespace yoke::tool {

/// As `BareDriver::plan_fft`.
std::function<void()> plan_bare_vkfft(cl_context context, cl_device_id device, cl_command_queue queue, cl_mem src,
                                      cl_mem dest, int length, int batch);

}  // namespace yoke::tool
