#include "statement/schedule.hpp"

#include "base/access.hpp"
#include "expression/promotion.hpp"
#include "runtime/program/own_kernels.hpp"
#include "statement/index_check.hpp"
#include "support/scratch.hpp"

#include <algorithm>
#include <map>

namespace yoke::kernels {
namespace {

/// A step that stands for about half of a pass's arguments, if there is one that stands for more than one.
std::optional<Step> half_of(const Pass& pass) {
    // Shared leaves count each time, which only makes the halves less even.
    std::vector<double> leaves(pass.root() + 1);
    for (Step step = 0; step <= pass.root(); ++step) {
        for (const Step operand : pass.formula().operands(step)) leaves[step] += leaves[operand];
        leaves[step] = std::max(leaves[step], 1.0);
    }
    std::optional<Step> best;
    const auto miss = [&](Step step) { return std::abs(2 * leaves[step] - leaves.back()); };
    for (Step step = 0; step != pass.root(); ++step) {
        if (pass.uses(step) && leaves[step] > 1 && (!best || miss(step) < miss(*best))) best = step;
    }
    return best;
}

class Scheduler {
public:
    Scheduler(const Context& context, std::string_view name, const Formula& formula)
        : context_{context}, name_{name}, formula_{formula} {
        for (Step step = 0; step != formula.size(); ++step) {
            if (const Array* const array = formula.array_of(step); array != nullptr && !is_aligned(*array))
                align(step, *array);
        }
        resolve_lookups();
    }

    Formula without_reductions() {
        for (const Step step : reached_steps<Fold>()) {
            if (formula_[step].as<Fold>() != nullptr) precompute(step);
        }
        return formula_;
    }

    void assign(const Array& dest, Step root) {
        while (dest.size() != 0) {
            Pass pass{formula_, root, dest};
            std::optional<Step> first = pass.obstacle();
            if (!first) {
                if (pass.overlaps_dest() || !is_aligned(dest)) return assign_apart(dest, root);
                const std::shared_ptr<const PassCall> call = PassCall::make(context_, name_, std::move(pass));
                if (!call->stages_pay()) first = call->pass().folds().front();
                if (!first && !call->arguments_fit()) first = half_of(call->pass());
                if (!first) return tasks.push_back(call);
            }
            precompute(*first);
        }
    }

    std::vector<Task> tasks;

private:
    /// In order, the steps that the result needs, without those that only an `Opaque` one does.
    template <typename Opaque>
    [[nodiscard]] std::vector<Step> reached_steps() const {
        std::vector<bool> reached(formula_.size());
        reached.back() = true;
        std::vector<Step> steps;
        for (Step step = formula_.size(); step-- > 0;) {
            if (!reached[step]) continue;
            steps.insert(steps.begin(), step);
            if (formula_[step].as<Opaque>() != nullptr) continue;
            for (const Step operand : formula_.operands(step)) reached[operand] = true;
        }
        return steps;
    }

    /// Leaves only steps that a pass can hold.
    void resolve_lookups() {
        std::map<Step, Array> tables;
        for (const Step step : reached_steps<Node::Computed>()) {
            if (formula_[step].as<Node::Lookup>() != nullptr) {
                const Step value = formula_.operands(step).back();
                if (!tables.contains(value)) tables.emplace(value, stored(value));
                formula_.move(step, tables.at(value));
            }
            if (const auto* const indices = formula_[step].as<Node::Indices>();
                indices != nullptr && detail::is_guarded(context_)) {
                tasks.emplace_back(OtherCall{"index check", stored(step),
                                             [checked = *indices](const CommandQueue& queue, const Array& values) {
                                                 report_bad_indices(queue, checked, values);
                                             }});
            }
        }
    }

    void assign_apart(const Array& dest, Step root) {
        const Array result{context_, dest.dtype(), dest.shape()};
        assign(result, root);
        tasks.emplace_back(ArrayCopy{result, dest});
    }

    /// A new dense array that gets the step's value. Arithmetic on float16 is not rounded on the way, here either.
    Array stored(Step step) {
        const Node& node = formula_[step];
        Array value{context_, working_type(node.dtype), node.shape};
        if (const auto* const computed = node.as<Node::Computed>()) {
            tasks.emplace_back(OtherCall{computed->name, value, computed->enqueue});
        } else {
            assign(value, step);
        }
        return value;
    }

    void precompute(Step step) { formula_.replace(step, stored(step)); }

    /// The whole buffer is copied, so that a gather's places stay right.
    void align(Step step, const Array& array) {
        const Array bytes{array.buffer(), dtype<std::byte>, {array.buffer().size()}};
        const Array copy{context_, bytes.dtype(), bytes.shape()};
        tasks.emplace_back(ArrayCopy{bytes, copy});
        formula_.move(step, detail::Access::make<Array>(copy.buffer(), detail::Access::layout(array), array.dtype()));
    }

    const Context& context_;
    std::string_view name_;
    Formula formula_;
};

}  // namespace

std::vector<Task> schedule(const Context& context, std::string_view name, const Array& dest, const Formula& formula) {
    Scheduler scheduler{context, name, formula};
    scheduler.assign(dest, formula.result());
    return std::move(scheduler.tasks);
}

std::vector<Task> schedule_reductions(const Context& context, std::string_view name, Formula& formula) {
    Scheduler scheduler{context, name, formula};
    formula = scheduler.without_reductions();
    return std::move(scheduler.tasks);
}

void run(const CommandQueue& queue, const Task& task) {
    if (const auto* const other = std::get_if<OtherCall>(&task)) return other->enqueue(queue, other->result);
    if (const auto* const copy = std::get_if<ArrayCopy>(&task)) return queue.copy(copy->src, copy->dest);
    std::get<0>(task)->run(queue);
}

}  // namespace yoke::kernels
