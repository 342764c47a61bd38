#pragma once

#include "backend/program.hpp"
#include "cuda/driver.hpp"

#include <memory>
#include <string>
#include <vector>

namespace yoke::cuda {

class Kernel final : public backend::Kernel {
public:
    Kernel(CUkernel kernel, const backend::KernelLimits& limits) noexcept : kernel_{kernel}, limits_{limits} {}

    [[nodiscard]] backend::KernelLimits limits() const override { return limits_; }

    /// A CUkernel takes its context from the stream, which spares each launch a push and a pop.
    [[nodiscard]] CUfunction handle() const noexcept { return reinterpret_cast<CUfunction>(kernel_); }

private:
    CUkernel kernel_;
    backend::KernelLimits limits_;
};

class Program final : public backend::Program {
public:
    /// `origin` says what made the image, should the driver refuse it.
    Program(CUcontext context, std::size_t local_memory_limit, const std::string& image, std::string_view origin);

    [[nodiscard]] std::unique_ptr<backend::Kernel> kernel(const backend::Signature& signature) override;
    [[nodiscard]] backend::Symbol symbol(const std::string& name) override;

    /// Throws Unsupported before CUDA 12.4.
    [[nodiscard]] std::vector<std::size_t> parameter_sizes(const std::string& symbol) const;

private:
    struct Unload {
        CUcontext context;
        void operator()(CUlibrary library) const noexcept;
    };

    [[nodiscard]] std::pair<CUkernel, CUfunction> find(const std::string& symbol) const;

    CUcontext context_;
    std::size_t local_memory_limit_;
    std::unique_ptr<CUlib_st, Unload> library_;
};

}  // namespace yoke::cuda
