#pragma once

#include "backend/fft.hpp"
#include "cuda/driver.hpp"

#include <memory>

namespace yoke::cuda {

/// Throws Unsupported if cuFFT is not installed.
std::unique_ptr<backend::FftLibrary> open_fft_library(CUcontext context);

}  // namespace yoke::cuda
