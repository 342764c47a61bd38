#include "t1/bind.hpp"

#include "t1/compile.hpp"
#include "t1/files.hpp"
#include "t1/fill.hpp"
#include "t1/located.hpp"
#include "t1/validation.hpp"

#include <yoke/queue.hpp>

#include <algorithm>
#include <map>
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

    /// How a captured launch sees a vector.
    struct View {
        Array elements;
        bool is_view;
    };

    Problem problem;
    Context context;
    std::vector<Array> arrays{};  ///< For each argument: on the device for a vector, and otherwise on the host.
    std::vector<Symbol> symbols{};
    std::map<std::size_t, View> views{};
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
            outputs.push_back(
                {.array = bound.arrays[i], .tolerance = Tolerance::for_reordered_sums(bound.arrays[i].dtype())});
        }
    }
    return outputs;
}

void fill_symbols(const Bound& bound, const Program& program) {
    for (const auto& [name, values] : bound.symbols) {
        const Buffer symbol = program.symbol(name);
        if (symbol.size() < values.bytes()) {
            fail("the symbol '{}' has {} bytes, but its argument has {}", name, symbol.size(), values.bytes());
        }
        CommandQueue{bound.context}.write(values.buffer().host(), symbol, {.width = values.bytes()});
    }
}

/// One compiled configuration. It cannot move, because its arguments point into it.
class Candidate {
public:
    Candidate(std::shared_ptr<const Bound> bound, const KernelSource& source, const Config& config)
        : bound_{std::move(bound)}, compiled_{compile(bound_->problem, source, bound_->context, config)} {
        const Problem& problem = bound_->problem;
        const Scope scope = with_config(problem.constants, config);
        fill_symbols(*bound_, compiled_.program);
        local_memories_.reserve(problem.arguments.size() + 1);
        for (std::size_t i = 0; i < problem.arguments.size(); ++i) {
            if (const auto view = bound_->views.find(i); view == bound_->views.end()) {
                pass(problem.arguments[i], bound_->arrays[i], scope);
            } else {
                const auto& [elements, is_view] = view->second;
                arguments_.push_back(is_view ? Argument{elements} : Argument{elements.buffer()});
            }
        }
        if (const std::int64_t bytes = problem.shared_memory.size(scope, 0); bytes != 0) pass_local_memory(bytes, 1);
    }
    Candidate(const Candidate&) = delete;
    Candidate& operator=(const Candidate&) = delete;

    void launch(const CommandQueue& queue) const { queue.launch(compiled_.kernel, compiled_.grid, arguments_); }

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
    ProblemFile::Compiled compiled_;
    std::vector<LocalMemory> local_memories_;
    std::vector<Argument> arguments_;
};

TuningProblem::Work prepare(const std::shared_ptr<const Bound>& bound, const KernelSource& source,
                            const Config& config) {
    auto candidate = std::make_shared<const Candidate>(bound, source, config);
    return [candidate = std::move(candidate)](CommandQueue& queue) { candidate->launch(queue); };
}

/// Such configurations could only fail, so they should use up none of the budget.
void leave_out_impossible_groups(const Problem& problem, const DeviceInfo& device, TuningProblem& tuning) {
    std::set<std::string> names;
    for (const Geometry::Axis& axis : problem.kernel.geometry.axes) {
        for (const std::string& name : axis.local.expression.names()) {
            if (name != "ProblemSize") names.insert(name);
        }
    }
    const auto fits = [axes = problem.kernel.geometry.axes, constants = problem.constants,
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
        fail("{}: every work-group is too large for {}, which takes {} work-items", problem.kernel.name, device.name,
             device.limits.work_group_size);
    }
}

/// Poses the problem as the TunedKernel did, so that it finds the winner.
void pose_as_captured(Bound& bound, const Captured& captured, TuningProblem& tuning) {
    tuning.source = captured.source_hash;
    tuning.key = captured.key;
    tuning.in_place.clear();
    tuning.read_only.clear();
    tuning.outputs.clear();
    for (const auto& [position, view] : captured.views) {
        Array& whole = bound.arrays[position];
        whole = bound.arrays[view.same_buffer_as.value_or(position)];
        const Array elements = view.over(whole.buffer());
        bound.views.emplace(position, Bound::View{elements, view.is_view});
        if (bound.problem.arguments[position].access == AccessType::read_only) continue;
        tuning.in_place.push_back(whole);
        Tolerance tolerance = captured.tolerance.value_or(Tolerance::for_reordered_sums(view.dtype));
        tolerance.equal_nan = true;
        if (elements.size() != 0) tuning.outputs.push_back({.array = elements, .tolerance = tolerance});
    }
}

/// The configuration whose macros the reference kernel gets.
Config reference_config(const Problem& problem) {
    if (problem.default_config) return *problem.default_config;
    return search(problem.space, [](const Config& /*config*/) { return 0.0; }, {.budget = 1}).best;
}

}  // namespace

TuningProblem bind(const Problem& problem, const Context& context, bool plain_comparison) {
    const auto bound = std::make_shared<Bound>(Bound{problem, context});
    const CommandQueue queue{context};
    TuningProblem tuning{.name = problem.kernel.name,
                         .source = problem.kernel.text,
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
    // A captured file's LocalSize is only its default's.
    if (!problem.captured) leave_out_impossible_groups(problem, context.device().info(), tuning);
    tuning.outputs = make_outputs(*bound, plain_comparison);
    tuning.key = {{"specification", hash(problem.fingerprint + bound->data_hashes)}};
    tuning.allow_batches = true;
    if (problem.captured) pose_as_captured(*bound, *problem.captured, tuning);
    tuning.prepare = [bound](const Config& config) { return prepare(bound, bound->problem.kernel, config); };
    if (const std::optional<KernelSource>& reference = bound->problem.reference_kernel)
        tuning.expect_outputs_of(context, prepare(bound, *reference, reference_config(problem)));
    return tuning;
}

}  // namespace yoke::t1
