#pragma once

#include "backend/queue.hpp"
#include "cuda/driver.hpp"

#include <mutex>

namespace yoke::cuda {

class Graph final : public backend::Graph {
public:
    Graph(CUcontext context, std::span<const backend::GraphNode> nodes);
    ~Graph() override;

    void launch(backend::CommandQueue& queue) override;

private:
    CUcontext context_;
    CUgraphExec executable_ = nullptr;
    std::mutex mutex_;  // The driver does not synchronise calls on a graph.
};

}  // namespace yoke::cuda
