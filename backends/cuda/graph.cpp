#include "cuda/graph.hpp"

#include "cuda/queue.hpp"

#include <memory>
#include <vector>

namespace yoke::cuda {
namespace {

using CapturedGraph = std::unique_ptr<CUgraph_st, PFN_cuGraphDestroy_v10000>;

/// The driver's nodes at which one of ours ends. An FFT or a copy can be many of them.
using LastNodes = std::vector<CUgraphNode>;

/// CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC and CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC.
constexpr GraphEdge early_edge{.from_port = 1, .type = 1};

/// A capture makes each node wait for the one before, unless it is told what to wait for.
LastNodes capture_node(CommandQueue& queue, const backend::GraphNode& node, std::span<const LastNodes> earlier) {
    auto* const stream = static_cast<CUstream>(queue.native());
    LastNodes awaited;
    for (const std::size_t other : node.after)
        awaited.insert(awaited.end(), earlier[other].begin(), earlier[other].end());
    check(cu.StreamUpdateCaptureDependencies(stream, awaited.data(), node.starts_early ? 0 : awaited.size(),
                                             CU_STREAM_SET_CAPTURE_DEPENDENCIES),
          "ordering a graph");
    node.put(queue);

    CUstreamCaptureStatus status{};
    CUgraph graph = nullptr;
    const CUgraphNode* last = nullptr;
    std::size_t count = 0;
    check(cu.StreamGetCaptureInfo(stream, &status, nullptr, &graph, &last, &count), "capturing a graph");
    if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE) check(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, "capturing a graph");
    LastNodes ends(last, last + count);
    if (node.starts_early)
        check(cu.GraphAddDependencies(graph, awaited.data(), ends.data(), &early_edge, 1), "ordering a graph");
    return ends;
}

/// On a stream of its own and in the relaxed mode, so that other threads can go on using their queues and allocating.
CapturedGraph capture(CUcontext context, std::span<const backend::GraphNode> nodes) {
    CommandQueue queue{context, false};
    auto* const stream = static_cast<CUstream>(queue.native());
    check(cu.StreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED), "starting to capture a graph");
    CUgraph graph = nullptr;
    try {
        std::vector<LastNodes> captured;
        captured.reserve(nodes.size());
        for (const backend::GraphNode& node : nodes) captured.push_back(capture_node(queue, node, captured));
    } catch (...) {
        if (cu.StreamEndCapture(stream, &graph) == CUDA_SUCCESS) cu.GraphDestroy(graph);
        throw;
    }
    check(cu.StreamEndCapture(stream, &graph), "capturing a graph");
    return {graph, cu.GraphDestroy};
}

}  // namespace

Graph::Graph(CUcontext context, std::span<const backend::GraphNode> nodes) : context_{context} {
    const Current current{context_};
    const CapturedGraph graph = capture(context_, nodes);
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
