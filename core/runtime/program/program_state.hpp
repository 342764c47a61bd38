// What is behind Program and Kernel handles.
#pragma once

#include "backend/program.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/context/resource.hpp"
#include "runtime/program/parameter.hpp"

#include <yoke/program.hpp>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace yoke::detail {

/// A program on the device. It goes to the graveyard when the last pointer to it dies.
struct LoadedProgram : Resource {
    DriverPtr<backend::Program> driver;
    std::vector<backend::Signature> signatures;
    std::string log;
    std::mutex mutex;
    std::vector<DriverPtr<backend::Kernel>> kernels;  ///< One for each signature, made on first need.
};

/// A kernel, with all that its launches are checked against.
struct LoadedKernel {
    std::shared_ptr<LoadedProgram> program;
    backend::Kernel* driver = nullptr;
    const backend::Signature* signature = nullptr;
    backend::KernelLimits limits;
    std::vector<CheckedParameter> parameters;
    KernelInfo info;
};

// The context is apart from the loaded objects so that it can own some of them without a cycle.

struct ProgramState {
    std::shared_ptr<ContextState> context;
    std::shared_ptr<LoadedProgram> loaded;
};

struct KernelState {
    std::shared_ptr<ContextState> context;
    std::shared_ptr<LoadedKernel> loaded;
};

}  // namespace yoke::detail
