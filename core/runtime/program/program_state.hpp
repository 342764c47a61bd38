// What is behind Program and Kernel handles.
#pragma once

#include "backend/program.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/context/resource.hpp"
#include "runtime/program/parameter.hpp"
#include "runtime/program/source.hpp"

#include <yoke/program.hpp>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace yoke::detail {

struct LoadedKernel;

/// What a program was compiled from, so that it can be compiled again.
struct Origin {
    CompileRequest request;  ///< Without the headers of include/yoke/device, which every request has.
    std::string digest;      ///< Of its HeaderScan.
};

/// A program on the device. It goes to the graveyard when the last pointer to it dies.
struct LoadedProgram : Resource {
    DriverPtr<backend::Program> driver;
    std::vector<backend::Signature> signatures;
    std::string log;
    std::mutex mutex;
    std::vector<DriverPtr<backend::Kernel>> kernels;  ///< One for each signature, made on first need.

    std::optional<Origin> origin;  ///< Empty if its kernels can have no early forms.
    std::mutex early_forms_mutex;
    std::map<std::string, std::shared_ptr<LoadedKernel>> early_forms;  ///< By symbol. Null for one that has none.
};

/// A kernel, with all that its launches are checked against.
struct LoadedKernel {
    std::shared_ptr<LoadedProgram> program;
    backend::Kernel* driver = nullptr;
    const backend::Signature* signature = nullptr;
    backend::KernelLimits limits;
    std::vector<CheckedParameter> parameters;
    KernelInfo info;
    bool is_built_in = false;  ///< Then it touches no memory but its arguments'.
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
