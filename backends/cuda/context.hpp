#pragma once

#include "backend/context.hpp"
#include "cuda/device.hpp"
#include "cuda/driver.hpp"

namespace yoke::cuda {

/// Holds the device's primary context, which the CUDA runtime and the vendor's libraries share.
class Context final : public backend::Context {
public:
    explicit Context(const Device& device);
    ~Context() override;

    [[nodiscard]] std::unique_ptr<backend::Buffer> allocate(Memory memory, std::size_t bytes) override;
    [[nodiscard]] std::unique_ptr<backend::CommandQueue> create_queue(bool profiling) override;
    [[nodiscard]] std::string compiler_identity() const override;
    [[nodiscard]] backend::Build compile(const backend::Source& source) override;
    [[nodiscard]] std::unique_ptr<backend::Program> load(const backend::Binary& binary) override;
    [[nodiscard]] backend::Build import(std::string_view image) override;
    void push() override;
    void pop() noexcept override;

    [[nodiscard]] CUcontext handle() const noexcept { return context_; }

private:
    const Device& device_;
    CUcontext context_ = nullptr;
};

}  // namespace yoke::cuda
