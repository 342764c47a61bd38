#pragma once

#include "backend/queue.hpp"
#include "cuda/driver.hpp"

namespace yoke::cuda {

class CommandQueue final : public backend::CommandQueue {
public:
    CommandQueue(CUcontext context, bool profiling);

    /// The stream stays the caller's.
    CommandQueue(CUcontext context, bool profiling, CUstream adopted) noexcept
        : context_{context}, stream_{adopted}, profiling_{profiling}, owned_{false} {}

    ~CommandQueue() override;

    [[nodiscard]] void* native() const noexcept override { return stream_; }
    void copy_image(backend::Image& image, backend::Buffer& dense, const backend::ImageCopy& copy) override;
    void copy(const backend::Copy& copy) override;
    void zero(backend::Buffer& buffer, std::size_t offset, std::size_t bytes) override;
    void launch(backend::Kernel& kernel, const backend::Launch& launch) override;
    [[nodiscard]] std::unique_ptr<backend::Graph> make_graph(std::span<const backend::GraphNode> nodes) override;
    [[nodiscard]] std::unique_ptr<backend::Event> marker() override;
    void wait_for(backend::Event& event) override;
    void flush() override {}  // On Linux the driver submits each command as it comes.
    void finish() override;

private:
    CUcontext context_;
    CUstream stream_ = nullptr;
    bool profiling_;
    bool owned_ = true;
};

}  // namespace yoke::cuda
