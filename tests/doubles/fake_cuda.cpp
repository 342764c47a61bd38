// A libcuda.so.1 that accepts every command and runs none, so that the CUDA backend and the real NVRTC can be tested
// without a GPU. FAKE_CUDA chooses a fault: stub, no-gpu, old-driver, old-card, refuses-binaries, import-fails,
// mapping-fails, or integrated, for a GPU whose memory is the host's and all in the page cache.
#include <yoke/api.hpp>

#include <cuda.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string_view>

namespace {

bool fault_is(std::string_view name) {
    const char* fault = std::getenv("FAKE_CUDA");
    return fault != nullptr && fault == name;
}

// These have no destructors, as the library still calls the driver after a thread's own objects have died.
thread_local std::array<CUcontext, 64> context_stack{};
thread_local std::size_t pushed_contexts = 0;

int handle_target = 0;

CUresult succeed() {
    return CUDA_SUCCESS;
}

CUresult make_handle(void** handle) {
    *handle = &handle_target;
    return CUDA_SUCCESS;
}

template <typename T>
CUresult answer(T* place, std::type_identity_t<T> value) {
    *place = value;
    return CUDA_SUCCESS;
}

CUresult device_attribute(int* value, CUdevice_attribute which) {
    switch (which) {
        case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return answer(value, fault_is("old-card") ? 3 : 9);
        case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return answer(value, 0);
        case CU_DEVICE_ATTRIBUTE_INTEGRATED: return answer(value, fault_is("integrated") ? 1 : 0);
        case CU_DEVICE_ATTRIBUTE_WARP_SIZE: return answer(value, 32);
        case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return answer(value, 132);
        case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return answer(value, 1024);
        case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return answer(value, INT32_MAX);
        default: return answer(value, 65535);
    }
}

CUresult push_context(CUcontext context) {
    context_stack.at(pushed_contexts++) = context;
    return CUDA_SUCCESS;
}

CUresult pop_context() {
    if (pushed_contexts == 0) return CUDA_ERROR_INVALID_CONTEXT;
    --pushed_contexts;
    return CUDA_SUCCESS;
}

CUresult allocate(void** memory, std::size_t bytes) {
    return pushed_contexts == 0 ? CUDA_ERROR_INVALID_CONTEXT : answer(memory, std::malloc(bytes));
}

CUresult release(void* memory) {
    std::free(memory);
    return CUDA_SUCCESS;
}

/// The driver is older than NVRTC, so it could not assemble that one's PTX.
CUresult load_library(void** library, const char* image) {
    if (!std::string_view{image, 4}.ends_with("ELF")) return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    return fault_is("refuses-binaries") ? CUDA_ERROR_INVALID_IMAGE : make_handle(library);
}

CUresult import_memory(std::intptr_t* external, const CUDA_EXTERNAL_MEMORY_HANDLE_DESC* handle) {
    return fault_is("import-fails") ? CUDA_ERROR_OPERATING_SYSTEM : answer(external, handle->handle.fd);
}

CUresult map_memory(void** memory) {
    return fault_is("mapping-fails") ? CUDA_ERROR_INVALID_VALUE : answer(memory, nullptr);
}

/// A successful import owns the descriptor. The number is taken again at once, so that a second close would show.
CUresult destroy_import(std::intptr_t external) {
    if (close(static_cast<int>(external)) != 0 || dup(STDOUT_FILENO) != external) std::abort();
    return CUDA_SUCCESS;
}

CUresult free_and_total_memory(std::size_t* free, std::size_t* total) {
    *total = std::size_t{1} << 34U;
    return answer(free, std::size_t{4096});
}

// Addresses from 1 MiB to 7 MiB are mapped a MiB at a time, in two reservations that meet at 4 MiB.
constexpr CUdeviceptr mebibyte = 1U << 20U;

CUresult find_mapping(CUdeviceptr* base, std::size_t* bytes, CUdeviceptr within) {
    if (within < mebibyte || within >= 7 * mebibyte) return CUDA_ERROR_NOT_FOUND;
    *bytes = mebibyte;
    return answer(base, within / mebibyte * mebibyte);
}

CUresult find_reservation(unsigned /*count*/, const CUpointer_attribute* which, CUdeviceptr** start,
                          CUdeviceptr within) {
    if (*which != CU_POINTER_ATTRIBUTE_RANGE_START_ADDR) return CUDA_SUCCESS;
    return answer(*start, within < 4 * mebibyte ? mebibyte : 4 * mebibyte);
}

/// The graph that this thread captured last. A node's handle is its number, from 1.
struct Capture {
    bool active = false;
    std::uintptr_t nodes = 0;
    std::array<std::uintptr_t, 64> awaited{};
    std::size_t awaited_count = 0;
    std::array<char, 1024> edges{};  ///< Such as "0>1 1~2", as far as they fit.

    void add_edge(std::uintptr_t from, char kind, std::uintptr_t to) {
        const std::size_t used = std::strlen(edges.data());
        std::snprintf(edges.data() + used, edges.size() - used, "%s%zu%c%zu", used == 0 ? "" : " ", from - 1, kind,
                      to - 1);
    }
};

thread_local Capture capture;

CUresult enqueue_node() {
    if (!capture.active) return CUDA_SUCCESS;
    ++capture.nodes;
    for (std::size_t i = 0; i != capture.awaited_count; ++i)
        capture.add_edge(capture.awaited.at(i), '>', capture.nodes);
    capture.awaited[0] = capture.nodes;
    return answer(&capture.awaited_count, 1);
}

CUresult set_awaited(CUstream /*stream*/, const std::uintptr_t* nodes, std::size_t count, unsigned flags) {
    if (!capture.active || flags != CU_STREAM_SET_CAPTURE_DEPENDENCIES) return CUDA_ERROR_ILLEGAL_STATE;
    for (std::size_t i = 0; i != count; ++i) capture.awaited.at(i) = nodes[i];
    return answer(&capture.awaited_count, count);
}

CUresult describe_capture(CUstream /*stream*/, CUstreamCaptureStatus* status, cuuint64_t* /*id*/, CUgraph* /*graph*/,
                          const std::uintptr_t** nodes, std::size_t* count) {
    *nodes = capture.awaited.data();
    *count = capture.awaited_count;
    return answer(status, capture.active ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE);
}

/// `edge` is a CUgraphEdgeData, which must be a programmatic one.
CUresult add_early_edge(CUgraph /*graph*/, const std::uintptr_t* from, const std::uintptr_t* to, const char* edge,
                        std::size_t count) {
    if (count != 1 || std::memcmp(edge, "\1\0\1\0\0\0\0", 8) != 0) return CUDA_ERROR_INVALID_VALUE;
    capture.add_edge(*from, '~', *to);
    return CUDA_SUCCESS;
}

template <typename Function>
void* address(Function function) {
    return reinterpret_cast<void*>(+function);
}

/// A function here may leave out the trailing parameters that it does not use.
void* find(std::string_view name) {
    static const std::map<std::string_view, void*> functions{
        {"cuDriverGetVersion", address(cuDriverGetVersion)},
        {"cuGetErrorString", address([](CUresult, const char** text) { return answer(text, "a fake failure"); })},
        {"cuDeviceGetCount", address([](int* count) { return answer(count, 1); })},
        {"cuDeviceGetName", address([](char* text, int size) {
             return std::strncpy(text, "Fake GPU", static_cast<std::size_t>(size)), CUDA_SUCCESS;
         })},
        {"cuDeviceGetAttribute", address(device_attribute)},
        {"cuDeviceTotalMem", address([](std::size_t* bytes) { return answer(bytes, std::size_t{1} << 34U); })},
        {"cuDevicePrimaryCtxRetain", address(make_handle)},
        {"cuCtxGetCurrent", address([](CUcontext* current) {
             return answer(current, pushed_contexts == 0 ? nullptr : context_stack.at(pushed_contexts - 1));
         })},
        {"cuCtxPushCurrent", address(push_context)},
        {"cuCtxPopCurrent", address(pop_context)},
        {"cuMemAlloc", address(allocate)},
        {"cuMemHostAlloc", address(allocate)},
        {"cuMemAllocManaged", address(allocate)},
        {"cuMemGetInfo", address(free_and_total_memory)},
        {"cuMemGetAddressRange", address(find_mapping)},
        {"cuPointerGetAttributes", address(find_reservation)},
        {"cuMemFree", address(release)},
        {"cuMemFreeHost", address(release)},
        {"cuLibraryLoadData", address(load_library)},
        {"cuFuncGetAttribute", address([](int* value, int which) {
             return answer(value, which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0);
         })},
        {"cuImportExternalMemory", address(import_memory)},
        {"cuExternalMemoryGetMappedBuffer", address(map_memory)},
        {"cuDestroyExternalMemory", address(destroy_import)},
        {"cuStreamBeginCapture", address([] { return answer(&capture, {.active = true}); })},
        {"cuStreamEndCapture", address([] { return answer(&capture.active, false); })},
        {"cuStreamUpdateCaptureDependencies", address(set_awaited)},
        {"cuStreamGetCaptureInfo", address(describe_capture)},
        {"cuGraphAddDependencies", address(add_early_edge)},
        {"cuLaunchKernel", address(enqueue_node)},
        {"cuMemsetD8Async", address(enqueue_node)},
        {"cuMemcpyHtoDAsync", address(enqueue_node)},
        {"cuMemcpyDtoHAsync", address(enqueue_node)},
        {"cuMemcpyDtoDAsync", address(enqueue_node)},
        {"cuMemcpy3DAsync", address(enqueue_node)},
        {"cuFuncGetParamInfo", nullptr},
    };
    const auto found = functions.find(name);
    return found != functions.end() ? found->second : address(succeed);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" YOKE_API CUresult cuInit(unsigned /*flags*/) {
    if (fault_is("stub")) return CUDA_ERROR_STUB_LIBRARY;
    return fault_is("no-gpu") ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

extern "C" YOKE_API CUresult cuDriverGetVersion(int* version) {
    return answer(version, fault_is("old-driver") ? 11080 : 12030);
}

extern "C" YOKE_API std::size_t fake_cuda_pushed_contexts() {
    return pushed_contexts;
}

extern "C" YOKE_API const char* fake_cuda_last_graph() {
    return capture.edges.data();
}

// NVRTC asks for this to reach the driver's cache.
extern "C" YOKE_API CUresult cuGetExportTable(const void** /*table*/, const CUuuid* /*id*/) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

extern "C" YOKE_API CUresult cuGetProcAddress(const char* name, void** function, int /*version*/, cuuint64_t /*flags*/,
                                              CUdriverProcAddressQueryResult* /*status*/) {
    return answer(function, find(name));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
