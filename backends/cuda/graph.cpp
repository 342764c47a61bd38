#include "cuda/graph.hpp"

#include "cuda/queue.hpp"

#include <memory>

namespace yoke::cuda {
namespace {

using CapturedGraph = std::unique_ptr<CUgraph_st, PFN_cuGraphDestroy_v10000>;

/// On a stream of its own and in the relaxed mode, so that other threads can go on using their queues and allocating.
CapturedGraph capture(CUcontext context, const backend::Commands& commands) {
    CommandQueue queue{context, false};
    auto* const stream = static_cast<CUstream>(queue.native());
    check(cu.StreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED), "starting to capture a graph");
    CUgraph graph = nullptr;
    try {
        commands(queue);
    } catch (...) {
        if (cu.StreamEndCapture(stream, &graph) == CUDA_SUCCESS) cu.GraphDestroy(graph);
        throw;
    }
    check(cu.StreamEndCapture(stream, &graph), "capturing a graph");
    return {graph, cu.GraphDestroy};
}

}  // namespace

Graph::Graph(CUcontext context, const backend::Commands& commands) : context_{context} {
    const Current current{context_};
    const CapturedGraph graph = capture(context_, commands);
    check(cu.GraphInstantiateWithFlags(&executable_, graph.get(), 0), "instantiating a graph");
}

Graph::~Graph() {
    const Current current{context_};
    cu.GraphExecDestroy(executable_);
}

void Graph::launch(backend::CommandQueue& queue) {
    const Current current{context_};
    const std::scoped_lock lock{mutex_};
    check(cu.GraphLaunch(executable_, static_cast<CUstream>(queue.native())), "launching a graph");
}

}  // namespace yoke::cuda
