// The cuFFT library on this machine, opened at run time.
#pragma once

#include "cuda/driver.hpp"

#include <cstddef>
#include <string_view>

namespace yoke::cuda {

/// The functions are declared here so that building does not need cuFFT's headers, which are a package of their own.
struct Cufft {
    using Handle = int;
    using Size = long long;

    enum Type : int { r2c = 0x2a, c2r = 0x2c, c2c = 0x29, d2z = 0x6a, z2d = 0x6c, z2z = 0x69 };
    enum Sign : int { forward = -1, inverse = 1 };

    int (*Create)(Handle*);
    int (*Destroy)(Handle);
    int (*SetAutoAllocation)(Handle, int enable);
    int (*MakePlanMany64)(Handle, int rank, Size* lengths, Size* src_extents, Size src_stride, Size src_distance,
                          Size* dest_extents, Size dest_stride, Size dest_distance, Type, Size batch,
                          std::size_t* work_bytes);
    int (*SetStream)(Handle, CUstream);
    int (*SetWorkArea)(Handle, void*);
    int (*XtExec)(Handle, void* src, void* dest, Sign);
};

/// Opens it at the first call. Throws Unsupported with the reason.
const Cufft& cufft();

/// `doing` completes "cuFFT failed while ...".
void check_cufft(int result, std::string_view doing);

}  // namespace yoke::cuda
