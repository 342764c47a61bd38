#include "statement/schedule.hpp"

#include "base/access.hpp"
#include "support/scratch.hpp"

#include <algorithm>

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
    void assign_apart(const Array& dest, Step root) {
        const Array result{context_, dest.dtype(), dest.shape()};
        assign(result, root);
        tasks.emplace_back(ArrayCopy{result, dest});
    }

    /// Arithmetic on float16 is not rounded on the way, here either.
    void precompute(Step step) {
        const Node& node = formula_[step];
        const Array value{context_, node.dtype == dtype<Float16> ? dtype<float> : node.dtype, node.shape};
        assign(value, step);
        formula_.replace(step, value);
    }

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

void run(const CommandQueue& queue, const Task& task) {
    if (const auto* const copy = std::get_if<ArrayCopy>(&task)) return queue.copy(copy->src, copy->dest);
    std::get<0>(task)->run(queue);
}

}  // namespace yoke::kernels
