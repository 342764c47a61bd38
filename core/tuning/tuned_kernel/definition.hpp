// What a TunedKernel is made from, and the tuning problem that one of its launches poses.
#pragma once

#include "base/number.hpp"

#include <yoke/tuned_kernel.hpp>

#include <map>
#include <vector>

namespace yoke::detail {

struct KernelDefinition {
    [[nodiscard]] Program compile(const Config& config) const;

    /// All that the store knows a problem by. It cannot be run.
    [[nodiscard]] TuningProblem identity(const Config& key) const;

    /// The kernel whose results the user has said are right. Empty if the first configuration that works is to serve.
    [[nodiscard]] std::string reference_name() const;

    /// The reference configuration, or else the first few of the space.
    [[nodiscard]] std::vector<Config> plain_configs() const;

    Context context;
    std::string source;
    std::string name;
    SearchSpace space;
    TunedKernelOptions options;
};

/// One launch's arguments, and what the kernel does with each. It refers to all that it is made from.
class PosedLaunch {
public:
    /// An argument that is an array or a buffer.
    struct Operand {
        std::size_t argument;
        Array elements;  ///< Those that are compared, if it is written.
        bool is_view;    ///< Whether the kernel can reach only those, and not the whole buffer.
        bool is_written;
    };

    /// Compiles a configuration to see the kernel's parameters. Throws if none compiles or the arguments do not fit.
    PosedLaunch(const KernelDefinition& definition, const CommandQueue& queue, const TunedKernel::GridFunction& grid,
                std::span<const Argument> arguments);

    /// If the user gave a reference, this runs it, waits, and puts back what it wrote.
    [[nodiscard]] TuningProblem problem(const Config& key) const;

    const KernelDefinition& definition;
    const TunedKernel::GridFunction& grid;
    std::span<const Argument> arguments;
    Config reference;  ///< The user's, or else the first that compiles.
    std::vector<Operand> operands;
    std::map<std::size_t, Scalar> weak_numbers;  ///< By argument, as the reference takes them.

private:
    [[nodiscard]] std::vector<Operand> operands_for(const Kernel& kernel) const;
    [[nodiscard]] TuningProblem::Work work_for(const Kernel& kernel, const Config& config) const;
};

}  // namespace yoke::detail
