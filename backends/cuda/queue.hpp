#pragma once

#include "backend/queue.hpp"
#include "cuda/driver.hpp"

namespace yoke::cuda {

class CommandQueue final : public backend::CommandQueue {
public:
    CommandQueue(CUcontext context, bool profiling);
    ~CommandQueue() override;

    void copy(const backend::Copy& copy) override;
    void zero(backend::Buffer& buffer, std::size_t offset, std::size_t bytes) override;
    void launch(backend::Kernel& kernel, const backend::Launch& launch) override;
    [[nodiscard]] std::unique_ptr<backend::Event> marker() override;
    void wait_for(backend::Event& event) override;
    void flush() override {}  // On Linux the driver submits each command as it comes.
    void finish() override;

private:
    CUcontext context_;
    CUstream stream_ = nullptr;
    bool profiling_;
};

}  // namespace yoke::cuda
