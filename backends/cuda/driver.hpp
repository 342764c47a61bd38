// The CUDA driver API, opened at run time.
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include <array>
#include <string>
#include <string_view>

// Newer headers map some plain names to newer entry points, so each is asked for with the version of its type.
// clang-format off
#define YOKE_CUDA_FUNCTIONS(F)                                                                                      \
    F(Init, 2000) F(DriverGetVersion, 2020) F(GetErrorName, 6000) F(GetErrorString, 6000)                           \
    F(DeviceGetCount, 2000) F(DeviceGet, 2000) F(DeviceGetName, 2000) F(DeviceGetAttribute, 2000)                   \
    F(DeviceGetUuid, 11040) F(DeviceTotalMem, 3020) F(DevicePrimaryCtxRetain, 7000)                                 \
    F(DevicePrimaryCtxRelease, 11000) F(CtxGetCurrent, 4000) F(CtxPushCurrent, 4000) F(CtxPopCurrent, 4000)         \
    F(MemGetInfo, 3020) F(MemAlloc, 3020) F(MemFree, 3020) F(MemHostAlloc, 2020) F(MemFreeHost, 2000)               \
    F(MemcpyHtoDAsync, 3020) F(MemcpyDtoHAsync, 3020) F(MemcpyDtoDAsync, 3020) F(Memcpy3DAsync, 3020)               \
    F(MemsetD8Async, 3020) F(StreamCreate, 2000) F(StreamDestroy, 4000) F(StreamSynchronize, 2000)                  \
    F(StreamWaitEvent, 3020) F(EventCreate, 2000) F(EventDestroy, 4000) F(EventRecord, 2000) F(EventQuery, 2000)    \
    F(EventSynchronize, 2000) F(EventElapsedTime, 2000) F(LibraryLoadData, 12000) F(LibraryUnload, 12000)           \
    F(LibraryGetKernel, 12000) F(LibraryGetModule, 12000) F(LibraryGetGlobal, 12000) F(KernelGetFunction, 12000)    \
    F(FuncGetAttribute, 2020) F(FuncSetAttribute, 9000) F(LaunchKernel, 4000) F(CtxGetDevice, 2000)                 \
    F(StreamGetCtx, 9020) F(MemAllocManaged, 6000) F(MemGetAddressRange, 3020) F(MemHostRegister, 6050)             \
    F(MemHostUnregister, 4000) F(ImportExternalMemory, 10000) F(ExternalMemoryGetMappedBuffer, 10000)               \
    F(DestroyExternalMemory, 10000) F(Array3DCreate, 3020) F(ArrayDestroy, 2000) F(TexObjectCreate, 5000)           \
    F(TexObjectDestroy, 5000) F(StreamBeginCapture, 10010) F(StreamEndCapture, 10000) F(GraphLaunch, 10000)         \
    F(GraphInstantiateWithFlags, 11040) F(GraphDestroy, 10000) F(GraphExecDestroy, 10000)                           \
    F(PointerGetAttributes, 7000) F(StreamGetCaptureInfo, 11030) F(StreamUpdateCaptureDependencies, 11030)
// clang-format on

namespace yoke::cuda {

/// CUgraphEdgeData, which the headers of CUDA 12.0 lack.
struct GraphEdge {
    unsigned char from_port = 0;
    unsigned char to_port = 0;
    unsigned char type = 0;
    std::array<unsigned char, 5> reserved{};
};

struct Driver {
#define YOKE_DECLARE(name, version) PFN_cu##name##_v##version name = nullptr;
    YOKE_CUDA_FUNCTIONS(YOKE_DECLARE)
#undef YOKE_DECLARE

    /// Null before CUDA 12.4.
    CUresult (*FuncGetParamInfo)(CUfunction, std::size_t index, std::size_t* offset, std::size_t* size) = nullptr;

    /// Null before CUDA 12.3.
    CUresult (*GraphAddDependencies)(CUgraph, const CUgraphNode* from, const CUgraphNode* to, const GraphEdge*,
                                     std::size_t count) = nullptr;

    int version = 0;  ///< 1000 * major + 10 * minor.
};

/// Valid once `start_driver` has returned.
extern Driver cu;

/// Throws Error with the reason.
void start_driver();

/// "13.0" for 13000.
std::string version_text(int version);

/// "13.0 (580.178.04)": the CUDA version and, if the library's file name has it, the release.
std::string driver_version();

[[noreturn]] void throw_error(CUresult result, std::string_view doing);

/// `doing` completes "CUDA failed while ...".
inline void check(CUresult result, std::string_view doing) {
    if (result != CUDA_SUCCESS) throw_error(result, doing);
}

/// Makes a context current for a scope. It cannot throw, so destructors use it too: if it fails, so does the next call.
class Current {
public:
    explicit Current(CUcontext context) noexcept {
        CUcontext current = nullptr;
        cu.CtxGetCurrent(&current);
        pushed_ = current != context && cu.CtxPushCurrent(context) == CUDA_SUCCESS;
    }
    ~Current() {
        CUcontext popped = nullptr;
        if (pushed_) cu.CtxPopCurrent(&popped);
    }
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;

private:
    bool pushed_;
};

}  // namespace yoke::cuda
