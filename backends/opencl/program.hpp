#pragma once

#include "backend/program.hpp"
#include "backend/queue.hpp"
#include "opencl/api.hpp"

#include <mutex>

namespace yoke::opencl {

class Kernel final : public backend::Kernel {
public:
    Kernel(cl::Kernel kernel, const cl::Device& device);

    [[nodiscard]] backend::KernelLimits limits() const override { return limits_; }
    void launch(cl_command_queue queue, const backend::Launch& launch);

private:
    cl::Kernel kernel_;
    backend::KernelLimits limits_;
    std::mutex mutex_;  // The arguments are state of the kernel, from the first that is set until the enqueue.
};

class Program final : public backend::Program {
public:
    Program(cl::Program program, cl::Device device) noexcept
        : program_{std::move(program)}, device_{std::move(device)} {}

    [[nodiscard]] std::unique_ptr<backend::Kernel> kernel(const backend::Signature& signature) override;
    [[nodiscard]] backend::Symbol symbol(const std::string& name) override;

private:
    cl::Program program_;
    cl::Device device_;
};

cl::Kernel create_kernel(const cl::Program& program, const std::string& name);

}  // namespace yoke::opencl
