// Plans made by VkFFT, whose header is slow to compile and so stays behind this one.
#pragma once

#include "backend/fft.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <memory>

namespace yoke::opencl {

/// As much as a GPU has. A CPU offers its whole cache, and PoCL's stack overflows on a work-group that fills that.
inline constexpr cl_ulong vkfft_max_local_bytes = 64 << 10;

/// Compiles the plan's kernels, and waits for work of its own, but for none of the user's.
std::unique_ptr<backend::FftPlan> plan_with_vkfft(cl_context context, cl_device_id device,
                                                  const backend::FftDescription& fft);

}  // namespace yoke::opencl
