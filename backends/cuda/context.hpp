#pragma once

#include "backend/context.hpp"
#include "cuda/device.hpp"
#include "cuda/driver.hpp"
#include "cuda/interop.hpp"

namespace yoke::cuda {

class Context final : public backend::Context {
public:
    /// Unless one is adopted, this is the device's primary context, which the vendor's runtime and libraries share.
    Context(const Device& device, CUcontext adopted);
    ~Context() override;

    [[nodiscard]] std::unique_ptr<backend::Buffer> allocate(Memory memory, std::size_t bytes) override;
    [[nodiscard]] std::unique_ptr<backend::CommandQueue> create_queue(bool profiling) override;
    [[nodiscard]] std::string compiler_identity() const override;
    [[nodiscard]] backend::Headers standard_headers() const override;
    [[nodiscard]] backend::Build compile(const backend::Source& source) override;
    [[nodiscard]] std::unique_ptr<backend::Program> load(const backend::Binary& binary) override;
    [[nodiscard]] backend::Build import(std::string_view image) override;
    [[nodiscard]] std::unique_ptr<backend::Image> create_image(const backend::ImageDescription& description) override;
    [[nodiscard]] std::unique_ptr<backend::FftLibrary> open_fft_library() override;
    [[nodiscard]] bool starts_kernels_early() const noexcept override;
    [[nodiscard]] backend::Interop* interop() noexcept override { return &interop_; }
    [[nodiscard]] void* native() const noexcept override { return context_; }
    void push() override;
    void pop() noexcept override;

    [[nodiscard]] CUcontext handle() const noexcept { return context_; }

private:
    const Device& device_;
    bool primary_;
    CUcontext context_;
    Interop interop_;
};

}  // namespace yoke::cuda
