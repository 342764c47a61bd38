#pragma once

#include "backend/fft.hpp"

#include <memory>

namespace yoke::opencl {

class Context;

/// Throws Unsupported if the backend was built without VkFFT.
std::unique_ptr<backend::FftLibrary> open_fft_library(const Context& context);

}  // namespace yoke::opencl
