#pragma once

#include "backend/queue.hpp"
#include "opencl/api.hpp"
#include "opencl/quirks.hpp"

#include <mutex>
#include <vector>

namespace yoke::opencl {

class CommandQueue final : public backend::CommandQueue {
public:
    CommandQueue(cl::CommandQueue queue, const Quirks& quirks) noexcept : queue_{std::move(queue)}, quirks_{quirks} {}

    [[nodiscard]] void* native() const noexcept override { return queue_(); }
    void copy_image(backend::Image& image, backend::Buffer& dense, const backend::ImageCopy& copy) override;
    void copy(const backend::Copy& asked) override;
    void zero(backend::Buffer& buffer, std::size_t offset, std::size_t bytes) override;
    void launch(backend::Kernel& kernel, const backend::Launch& launch) override;
    [[nodiscard]] std::unique_ptr<backend::Event> marker() override;
    void wait_for(backend::Event& event) override;
    void flush() override;
    void finish() override;

private:
    [[nodiscard]] cl_int copy_flat(const backend::Copy& copy) const;
    [[nodiscard]] cl_int copy_box(const backend::Copy& copy) const;

    void check_awaited();

    cl::CommandQueue queue_;
    const Quirks& quirks_;
    std::mutex mutex_;
    std::vector<cl::Event> awaited_;  // Those that this queue waits for, until they are seen to be complete.
};

}  // namespace yoke::opencl
