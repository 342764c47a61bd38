#pragma once

#include "backend/program.hpp"
#include "backend/queue.hpp"
#include "opencl/api.hpp"
#include "opencl/device.hpp"

#include <mutex>

namespace yoke::opencl {

class Kernel final : public backend::Kernel {
public:
    Kernel(cl::Kernel kernel, const backend::Signature& signature, const Device& device);

    /// `kernel` is another object for the same function as `original`.
    Kernel(cl::Kernel kernel, const Kernel& original)
        : kernel_{std::move(kernel)},
          symbol_{original.symbol_},
          parameters_{original.parameters_},
          limits_{original.limits_} {}

    [[nodiscard]] backend::KernelLimits limits() const override { return limits_; }
    [[nodiscard]] std::unique_ptr<backend::Kernel> with_arguments(const backend::Launch& launch) const override;
    void launch(cl_command_queue queue, const backend::Launch& launch);

private:
    void set_arguments(std::span<const backend::Value> arguments);

    cl::Kernel kernel_;
    std::string symbol_;
    std::vector<backend::Parameter> parameters_;
    backend::KernelLimits limits_;
    std::mutex mutex_;  // The arguments are state of the kernel, from the first that is set until the enqueue.
};

class Program final : public backend::Program {
public:
    Program(cl::Program program, const Device& device) noexcept : program_{std::move(program)}, device_{device} {}

    [[nodiscard]] std::unique_ptr<backend::Kernel> kernel(const backend::Signature& signature) override;
    [[nodiscard]] backend::Symbol symbol(const std::string& name) override;

private:
    cl::Program program_;
    const Device& device_;
};

std::vector<std::string> kernel_names(const cl::Program& program);
cl::Kernel create_kernel(const cl::Program& program, const std::string& name);

}  // namespace yoke::opencl
