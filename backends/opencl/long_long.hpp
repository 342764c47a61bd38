// In OpenCL C, `long long` and the suffix LL are reserved for 128 bits. In C and on CUDA they have 64.
#pragma once

#include <string>

namespace yoke::opencl {

/// Turns `long long` into `long`, and `1ULL` into `1UL`, outside comments and strings. No macro can do that.
/// Spaces fill the gaps, so that the compiler's messages keep their columns.
std::string narrow_long_long(std::string text);

}  // namespace yoke::opencl
