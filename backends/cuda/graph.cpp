#include "cuda/graph.hpp"

#include "backend/fail.hpp"
#include "cuda/queue.hpp"

#include <dlfcn.h>

#include <memory>

namespace yoke::cuda {
namespace {

template <typename Function>
Function entry_point(const char* name, int version) {
    // `start_driver` has loaded the library, and found this function in it.
    static const auto get_address =
        reinterpret_cast<PFN_cuGetProcAddress_v12000>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress_v2"));
    void* address = nullptr;
    get_address(name, &address, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr);
    if (address == nullptr) fail<Unsupported>("the driver has no {}", name);
    return reinterpret_cast<Function>(address);
}

struct GraphApi {
#define YOKE_ENTRY_POINT(name, version) \
    PFN_cu##name##_v##version name = entry_point<PFN_cu##name##_v##version>("cu" #name, version)
    YOKE_ENTRY_POINT(StreamBeginCapture, 10010);
    YOKE_ENTRY_POINT(StreamEndCapture, 10000);
    YOKE_ENTRY_POINT(GraphInstantiateWithFlags, 11040);
    YOKE_ENTRY_POINT(GraphLaunch, 10000);
    YOKE_ENTRY_POINT(GraphDestroy, 10000);
    YOKE_ENTRY_POINT(GraphExecDestroy, 10000);
#undef YOKE_ENTRY_POINT
};

const GraphApi& api() {
    static const GraphApi instance;
    return instance;
}

using CapturedGraph = std::unique_ptr<CUgraph_st, PFN_cuGraphDestroy_v10000>;

/// On a stream of its own and in the relaxed mode, so that other threads can go on using their queues and allocating.
CapturedGraph capture(CUcontext context, const backend::Commands& commands) {
    CommandQueue queue{context, false};
    auto* const stream = static_cast<CUstream>(queue.native());
    check(api().StreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED), "starting to capture a graph");
    CUgraph graph = nullptr;
    try {
        commands(queue);
    } catch (...) {
        if (api().StreamEndCapture(stream, &graph) == CUDA_SUCCESS) api().GraphDestroy(graph);
        throw;
    }
    check(api().StreamEndCapture(stream, &graph), "capturing a graph");
    return {graph, api().GraphDestroy};
}

}  // namespace

Graph::Graph(CUcontext context, const backend::Commands& commands) : context_{context} {
    const Current current{context_};
    const CapturedGraph graph = capture(context_, commands);
    check(api().GraphInstantiateWithFlags(&executable_, graph.get(), 0), "instantiating a graph");
}

Graph::~Graph() {
    const Current current{context_};
    api().GraphExecDestroy(executable_);
}

void Graph::launch(backend::CommandQueue& queue) {
    const Current current{context_};
    const std::scoped_lock lock{mutex_};
    check(api().GraphLaunch(executable_, static_cast<CUstream>(queue.native())), "launching a graph");
}

}  // namespace yoke::cuda
