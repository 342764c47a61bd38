#include "tuning/tuned_kernel/definition.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/hash.hpp"
#include "runtime/program/header_scan.hpp"
#include "runtime/program/program_state.hpp"
#include "search/enumeration.hpp"
#include "tuning/encoding.hpp"

#include <algorithm>
#include <exception>

namespace yoke::detail {
namespace {

using ArgumentKind = decltype(Access::kind(std::declval<Argument>()));

constexpr std::size_t most_plain_configs = 32;

/// A hash of all that decides which configurations are right. It names no path, so that winners can be shipped.
std::string fingerprint_of(const KernelDefinition& definition) {
    const TunedKernelOptions& options = definition.options;
    const CompileRequest request{definition.source, options.compile};
    std::string text = fmt::format("{} {} {} {} ", hash(request.source.text), hash(request.source.defines),
                                   request.source.sub_groups, hash(options.reference_kernel));
    for (const std::string& flag : request.source.flags) text += hash(flag);
    for (const auto& [name, header] : options.compile.includes) text += hash(header);
    for (const HeaderScan::File& header : HeaderScan{request}.on_disk) text += hash(header.text);
    if (options.tolerance) text += fmt::format("{} {}", options.tolerance->relative, options.tolerance->absolute);
    return hash(text + encode(options.reference_config.value_or(Config{})));
}

Array as_elements(const Buffer& buffer, DType dtype) {
    return {buffer, dtype, {buffer.size() / dtype.size}};
}

/// The arguments fit the kernel.
std::map<std::size_t, Scalar> weak_numbers_for(const Kernel& kernel, std::span<const Argument> arguments) {
    std::map<std::size_t, Scalar> numbers;
    for (std::size_t i = 0; i != arguments.size(); ++i) {
        if (Access::kind(arguments[i]) != ArgumentKind::weak) continue;
        const CheckedParameter& parameter = Access::state(kernel).loaded->parameters[i];
        numbers.emplace(i, *parameter.converted(Access::type(arguments[i]), Access::value(arguments[i])));
    }
    return numbers;
}

}  // namespace

Program KernelDefinition::compile(const Config& config) const {
    CompileOptions configured = options.compile;
    for (auto& [macro, value] : config.defines()) configured.defines.insert_or_assign(macro, value);
    return context.compile(source, configured);
}

TuningProblem KernelDefinition::identity(const Config& key) const {
    return {.name = name, .source = fingerprint_of(*this), .key = key, .space = space};
}

std::string KernelDefinition::reference_name() const {
    return options.reference_kernel.empty() && options.reference_config ? name : options.reference_kernel;
}

std::vector<Config> KernelDefinition::plain_configs() const {
    if (options.reference_config) return {*options.reference_config};
    const Enumeration all{space};
    if (all.size() == 0) fail("the search space of {} is empty: no configuration meets its conditions", name);
    std::vector<Config> first;
    while (first.size() != std::min(all.size(), most_plain_configs)) first.push_back(all.config(first.size()));
    return first;
}

PosedLaunch::PosedLaunch(const KernelDefinition& kernel_definition, const CommandQueue& queue,
                         const TunedKernel::GridFunction& grid_function, std::span<const Argument> launch_arguments)
    : definition{kernel_definition}, grid{grid_function}, arguments{launch_arguments} {
    std::exception_ptr first_failure;
    for (const Config& config : definition.plain_configs()) {
        try {
            const Kernel kernel = definition.compile(config).kernel(definition.name);
            // An empty grid runs nothing, but has the arguments checked.
            queue.launch(kernel, {{0, 0, 0}, grid(config).local}, arguments);
            reference = config;
            operands = operands_for(kernel);
            weak_numbers = weak_numbers_for(kernel, arguments);
            return;
        } catch (const DeviceLost&) {
            throw;
        } catch (const Error&) {
            if (!first_failure) first_failure = std::current_exception();
        }
    }
    std::rethrow_exception(first_failure);
}

std::vector<PosedLaunch::Operand> PosedLaunch::operands_for(const Kernel& kernel) const {
    const std::vector<CheckedParameter>& parameters = Access::state(kernel).loaded->parameters;
    std::vector<Operand> all;
    for (std::size_t i = 0; i != std::min(parameters.size(), arguments.size()); ++i) {
        const CheckedParameter& parameter = parameters[i];
        const void* const value = Access::value(arguments[i]);
        const ArgumentKind kind = Access::kind(arguments[i]);
        if (kind != ArgumentKind::array && kind != ArgumentKind::buffer) continue;
        all.push_back({i,
                       kind == ArgumentKind::array
                           ? *static_cast<const Array*>(value)
                           : as_elements(*static_cast<const Buffer*>(value), parameter.element_type()),
                       parameter.view_rank() != 0, !parameter.read_only()});
    }
    return all;
}

TuningProblem::Work PosedLaunch::work_for(const Kernel& kernel, const Config& config) const {
    for (const Operand& own : operands_for(kernel)) {
        const auto known = std::ranges::find(operands, own.argument, &Operand::argument);
        if (known != operands.end() && own.is_written && !known->is_written)
            fail("it may write argument {}, which {} has as const", own.argument + 1, reference.to_string());
    }
    // The user's function is called from one thread only.
    return [this, kernel, config, launch = std::optional<Grid>{}](CommandQueue& queue) mutable {
        if (!launch) launch = grid(config);
        queue.launch(kernel, *launch, arguments);
    };
}

TuningProblem PosedLaunch::problem(const Config& key) const {
    TuningProblem problem = definition.identity(key);
    problem.default_config = reference;
    problem.allow_batches = true;
    problem.prepare = [this](const Config& config) {
        return work_for(definition.compile(config).kernel(definition.name), config);
    };
    for (const auto& [argument, elements, is_view, is_written] : operands) {
        if (!is_written || elements.buffer().size() == 0) continue;
        problem.in_place.push_back(is_view ? elements : as_elements(elements.buffer(), dtype<std::byte>));
        Tolerance tolerance = definition.options.tolerance.value_or(Tolerance::for_reordered_sums(elements.dtype()));
        tolerance.equal_nan = true;
        if (elements.size() != 0) problem.outputs.push_back({.array = elements, .tolerance = tolerance});
    }
    if (const std::string name = definition.reference_name(); !name.empty())
        problem.expect_outputs_of(definition.context, work_for(definition.compile(reference).kernel(name), reference));
    return problem;
}

}  // namespace yoke::detail
