// The NVRTC libraries on this machine, opened at run time.
#pragma once

#include "cuda/toolkit.hpp"

#include <nvrtc.h>

#include <string>
#include <vector>

// clang-format off
#define YOKE_NVRTC_FUNCTIONS(F)                                                                                     \
    F(Version) F(GetErrorString) F(GetNumSupportedArchs) F(GetSupportedArchs) F(CreateProgram) F(DestroyProgram)    \
    F(AddNameExpression) F(CompileProgram) F(GetLoweredName) F(GetProgramLogSize) F(GetProgramLog) F(GetPTXSize)    \
    F(GetPTX) F(GetCUBINSize) F(GetCUBIN)
// clang-format on

namespace yoke::cuda {

struct Nvrtc {
#define YOKE_DECLARE(name) decltype(&nvrtc##name) name = nullptr;
    YOKE_NVRTC_FUNCTIONS(YOKE_DECLARE)
#undef YOKE_DECLARE

    int version = 0;                 ///< 1000 * major + 10 * minor.
    std::string file;                ///< Its path and size, which tell patch releases apart.
    std::vector<int> architectures;  ///< Ascending; 90 is sm_90.
    ToolkitHeaders headers;
};

/// How to compile for one device.
struct Toolchain {
    const Nvrtc* nvrtc = nullptr;  ///< Null if none will do.
    int architecture = 0;
    bool cubin = false;  ///< False if the device is newer than NVRTC, so that the driver must finish the job from PTX.
    std::string problem;
};

Toolchain find_toolchain(int device_architecture, int driver_version);

}  // namespace yoke::cuda
