#include "t1/bind.hpp"

#include "t1/files.hpp"
#include "t1/fill.hpp"
#include "t1/located.hpp"
#include "t1/validation.hpp"

#include <yoke/queue.hpp>

#include <algorithm>
#include <memory>
#include <set>

namespace yoke::t1 {
namespace {

using Kind = KernelArgument::Kind;
using AccessType = KernelArgument::AccessType;

/// What all the candidates share.
struct Bound {
    struct Symbol {
        std::string name;
        Array values;
    };

    Problem problem;
    Context context;
    std::vector<Array> arrays{};  ///< For each argument: on the device for a vector, and otherwise on the host.
    std::vector<Symbol> symbols{};
    std::string data_hashes{};  ///< Of the files that have been read.

    Array load(const KernelArgument& argument, const Fill& fill) {
        Array values = make_values(argument, fill, problem.constants);
        if (fill.kind == Fill::Kind::binary) {
            data_hashes += hash({reinterpret_cast<const char*>(values.buffer().host().data()), values.bytes()});
        }
        return values;
    }
};

void add_argument(Bound& bound, const KernelArgument& argument, const CommandQueue& queue) {
    const bool has_symbols = bound.context.device().info().capabilities.symbols;
    if (argument.kind == Kind::symbol && !has_symbols) {
        throw Unsupported{fmt::format("{}: this device has no symbols to copy to", argument.place)};
    }
    Array values = bound.load(argument, argument.fill);
    if (argument.kind == Kind::symbol || (argument.is_also_symbol && has_symbols)) {
        bound.symbols.push_back({argument.name, values});
    }
    if (argument.kind == Kind::vector) {
        bound.arrays.emplace_back(bound.context, values.dtype(), values.shape()).set(queue, values);
    } else {
        bound.arrays.push_back(std::move(values));
    }
}

std::vector<TuningOutput> make_outputs(Bound& bound, bool plain_comparison) {
    const std::vector<KernelArgument>& arguments = bound.problem.arguments;
    std::vector<TuningOutput> outputs;
    for (const Reference& reference : bound.problem.references) {
        const Array expected = bound.load(arguments[reference.target], reference.fill);
        const Array& array = bound.arrays[reference.target];
        outputs.push_back(plain_comparison ? TuningOutput{array, expected}
                                           : output_with_reference(array, expected, reference));
    }
    if (!outputs.empty()) return outputs;

    const bool are_marked = std::ranges::any_of(arguments, &KernelArgument::is_output);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (are_marked ? arguments[i].is_output : arguments[i].access == AccessType::read_write) {
            outputs.push_back(output_without_reference(bound.arrays[i]));
        }
    }
    return outputs;
}

/// What Kernel Tuner defines for every kernel, besides the parameters.
Defines kernel_tuner_macros(const Grid& grid) {
    const auto& [global, local] = grid;
    return {{"kernel_tuner", 1},
            {"block_size_x", local.x},
            {"block_size_y", local.y},
            {"block_size_z", local.z},
            {"grid_size_x", global.x / local.x},
            {"grid_size_y", global.y / local.y},
            {"grid_size_z", global.z / local.z}};
}

/// A kernel that was not written for Kernel Tuner may have variables of those names, and then goes without the macros.
Program compile_with(const Bound& bound, const CompileOptions& plain, Defines macros) {
    std::erase_if(macros, [&](const auto& macro) {
        const auto defines_it = [&](const std::string& flag) { return flag.find(macro.first) != std::string::npos; };
        return plain.defines.contains(macro.first) || std::ranges::any_of(plain.flags, defines_it);
    });
    CompileOptions options = plain;
    options.defines.insert(macros.begin(), macros.end());
    try {
        return bound.context.compile(bound.problem.source, options);
    } catch (const CompileError& error) {
        // Not every compiler's log names the macro, so a source that mentions one is enough.
        const std::string clues = error.log() + bound.problem.source;
        // Without `kernel_tuner`, a kernel would put its own values in the place of the parameters.
        const auto may_clash = [&](const auto& macro) {
            return macro.first != "kernel_tuner" && clues.find(macro.first) != std::string::npos;
        };
        if (std::erase_if(macros, may_clash) == 0) throw;
        try {
            return compile_with(bound, plain, std::move(macros));
        } catch (const CompileError&) {
            throw error;
        }
    }
}

Kernel compile(const Bound& bound, const Config& config, const Grid& grid) {
    const Problem& problem = bound.problem;
    CompileOptions options{.language = problem.language,
                           .name = problem.kernel_file.filename().string(),
                           .defines = config.defines(),
                           .flags = problem.compiler_options,
                           .include_dirs = {problem.kernel_file.parent_path().string()}};
    if (problem.name.find('<') != std::string::npos) options.instantiate = {problem.name};
    const Program program = compile_with(bound, options, kernel_tuner_macros(grid));
    for (const auto& [name, values] : bound.symbols) {
        const Buffer symbol = program.symbol(name);
        if (symbol.size() < values.bytes()) {
            fail("the symbol '{}' has {} bytes, but its argument has {}", name, symbol.size(), values.bytes());
        }
        CommandQueue{bound.context}.write(values.buffer().host(), symbol, {.width = values.bytes()});
    }
    return program.kernel(problem.name);
}

/// One compiled configuration. It cannot move, because its arguments point into it.
class Candidate {
public:
    Candidate(std::shared_ptr<const Bound> bound, const Config& config, const Scope& scope)
        : bound_{std::move(bound)},
          grid_{bound_->problem.geometry.grid(scope)},
          kernel_{compile(*bound_, config, grid_)} {
        const Problem& problem = bound_->problem;
        local_memories_.reserve(problem.arguments.size() + 1);
        for (std::size_t i = 0; i < problem.arguments.size(); ++i) pass(problem.arguments[i], bound_->arrays[i], scope);
        if (const std::int64_t bytes = problem.shared_memory.size(scope, 0); bytes != 0) pass_local_memory(bytes, 1);
    }
    Candidate(const Candidate&) = delete;
    Candidate& operator=(const Candidate&) = delete;

    void launch(const CommandQueue& queue) const { queue.launch(kernel_, grid_, arguments_); }

private:
    void pass(const KernelArgument& argument, const Array& array, const Scope& scope) {
        const ElementType& type = argument.type;
        switch (argument.kind) {
            case Kind::scalar: {
                const bool is_struct = type.lanes > 1 || type.is_custom;
                arguments_.emplace_back(is_struct ? DType{DType::Kind::opaque, type.bytes()} : type.lane,
                                        array.buffer().host().data());
                break;
            }
            // A buffer escapes the check of the element type, which for a custom one is not known.
            case Kind::vector: arguments_.push_back(type.is_custom ? Argument{array.buffer()} : Argument{array}); break;
            case Kind::local: pass_local_memory(argument.local_size.size(scope, 0), type.bytes()); break;
            case Kind::symbol: break;
        }
    }

    void pass_local_memory(std::int64_t count, std::size_t element_bytes) {
        local_memories_.push_back({static_cast<std::size_t>(count) * element_bytes});
        arguments_.emplace_back(local_memories_.back());
    }

    std::shared_ptr<const Bound> bound_;
    Grid grid_;
    Kernel kernel_;
    std::vector<LocalMemory> local_memories_;
    std::vector<Argument> arguments_;
};

TuningProblem::Work prepare(const std::shared_ptr<const Bound>& bound, const Config& config) {
    auto candidate = std::make_shared<const Candidate>(bound, config, with_config(bound->problem.constants, config));
    return [candidate = std::move(candidate)](CommandQueue& queue) { candidate->launch(queue); };
}

/// Such configurations could only fail, so they should use up none of the budget.
void leave_out_impossible_groups(const Problem& problem, const DeviceInfo& device, TuningProblem& tuning) {
    std::set<std::string> names;
    for (const Geometry::Axis& axis : problem.geometry.axes) {
        for (const std::string& name : axis.local.expression.names()) {
            if (name != "ProblemSize") names.insert(name);
        }
    }
    const auto fits = [axes = problem.geometry.axes, constants = problem.constants,
                       limits = device.limits](const Config& config) {
        const Scope scope = with_config(constants, config);
        std::int64_t items = 1;
        try {
            for (std::size_t axis = 0; axis != axes.size(); ++axis) {
                const std::int64_t size = axes[axis].local.size(scope, 1);
                if (size > limits.local_size[axis]) return false;
                items *= size;
            }
        } catch (const InvalidArgument&) {
            return true;  // Its trial will give the reason.
        }
        return items <= limits.work_group_size;
    };
    tuning.space.require({names.begin(), names.end()}, fits);
    if (tuning.default_config && !fits(*tuning.default_config)) tuning.default_config.reset();
    if (!tuning.default_config && tuning.space.count() == 0 && problem.space.count() != 0) {
        fail("{}: every work-group is too large for {}, which takes {} work-items", problem.name, device.name,
             device.limits.work_group_size);
    }
}

}  // namespace

TuningProblem bind(const Problem& problem, const Context& context, bool plain_comparison) {
    const auto bound = std::make_shared<Bound>(Bound{problem, context});
    const CommandQueue queue{context};
    TuningProblem tuning{.name = problem.name,
                         .source = problem.source,
                         .space = problem.space,
                         .default_config = problem.default_config};
    for (const KernelArgument& argument : problem.arguments) {
        add_argument(*bound, argument, queue);
        if (argument.kind != Kind::vector) continue;
        // Files mark a vector ReadOnly and still give it a reference.
        const bool has_reference =
            std::ranges::count(problem.references, bound->arrays.size() - 1, &Reference::target) != 0;
        const bool written = argument.is_output || has_reference || argument.access != AccessType::read_only;
        (written ? tuning.in_place : tuning.read_only).push_back(bound->arrays.back());
    }
    leave_out_impossible_groups(problem, context.device().info(), tuning);
    tuning.outputs = make_outputs(*bound, plain_comparison);
    tuning.key = {{"specification", hash(problem.fingerprint + bound->data_hashes)}};
    tuning.prepare = [bound](const Config& config) { return prepare(bound, config); };
    return tuning;
}

}  // namespace yoke::t1
