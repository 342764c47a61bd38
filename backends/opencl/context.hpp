#pragma once

#include "backend/context.hpp"
#include "opencl/api.hpp"
#include "opencl/device.hpp"
#include "opencl/interop.hpp"

namespace yoke::opencl {

class Context final : public backend::Context {
public:
    /// Makes a context, unless one is adopted.
    Context(const Device& device, cl_context adopted);

    [[nodiscard]] std::unique_ptr<backend::Buffer> allocate(Memory memory, std::size_t bytes) override;
    [[nodiscard]] std::unique_ptr<backend::CommandQueue> create_queue(bool profiling) override;
    [[nodiscard]] std::string compiler_identity() const override { return compiler_identity_; }
    [[nodiscard]] backend::Headers standard_headers() const override { return opencl::standard_headers(); }
    [[nodiscard]] std::string respell(std::string portable) const override;
    [[nodiscard]] backend::Build compile(const backend::Source& source) override;
    [[nodiscard]] std::unique_ptr<backend::Program> load(const backend::Binary& binary) override;
    [[nodiscard]] backend::Build import(std::string_view image) override;
    [[nodiscard]] std::unique_ptr<backend::Image> create_image(const backend::ImageDescription& description) override;
    [[nodiscard]] std::unique_ptr<backend::FftLibrary> open_fft_library() override;
    [[nodiscard]] backend::Interop* interop() noexcept override { return &interop_; }
    [[nodiscard]] void* native() const noexcept override { return context_(); }

    [[nodiscard]] const Device& device() const noexcept { return device_; }
    [[nodiscard]] const cl::Context& handle() const noexcept { return context_; }

    /// For the short, blocking commands that OpenCL needs to manage memory. It never holds the user's work.
    [[nodiscard]] const cl::CommandQueue& service_queue() const noexcept { return service_queue_; }

private:
    [[nodiscard]] cl::CommandQueue open_queue(bool profiling) const;

    const Device& device_;
    cl::Context context_;
    cl::CommandQueue service_queue_;
    Interop interop_;
    std::string compiler_identity_;
};

}  // namespace yoke::opencl
