// Assigning an expression to an array: the checks, and then running, explaining or tuning it.
#include "statement/statement.hpp"

#include <yoke/elementwise.hpp>

#include "base/fail.hpp"
#include "expression/promotion.hpp"
#include "statement/known_statements.hpp"
#include "statement/schedule.hpp"
#include "support/checks.hpp"
#include "support/choices.hpp"

#include <fmt/core.h>

namespace yoke::kernels {
namespace {

constexpr std::string_view statement_name = "statement";

void require_broadcast(const Shape& value, const Shape& dest, bool may_drop_axes) {
    for (std::size_t back = 1; back <= value.rank(); ++back) {
        const std::int64_t extent = value[value.rank() - back];
        if (back > dest.rank() ? may_drop_axes && extent == 1 : extent == 1 || extent == dest[dest.rank() - back])
            continue;
        fail("{}: a value of shape {} does not broadcast to dest's shape {}", statement_name, value.to_string(),
             dest.to_string());
    }
}

std::vector<Task> checked_schedule(const Context& context, std::string_view name, const Array& dest,
                                   const Formula& formula) {
    const Checks checks{statement_name, context};
    checks.writable("dest", dest);
    require_broadcast(formula[formula.result()].shape, dest.shape(), true);
    check_operands(checks, formula);
    return schedule(context, name, dest, formula);
}

Expression in_type_of_dest(const CommandQueue& queue, const Array& dest, const Expression& value) {
    if (value.dtype() != dest.dtype()) Checks{statement_name, queue.context()}.computable("dest", dest.dtype());
    return detail::convert(value, dest.dtype());
}

std::string summary_of(const Pass& pass) {
    std::string summary = fmt::format("writes {} {}", pass.dest().dtype().name(), pass.dest().shape().to_string());
    if (!pass.folds().empty()) {
        Shape axes;
        for (std::size_t axis = 0; axis != max_rank; ++axis) {
            if (pass.fold_shape().reduced[axis]) axes.push_back(detail::to_int64(axis));
        }
        summary += fmt::format(", with {} reduction{} over the axes {} of {}", pass.folds().size(),
                               pass.folds().size() == 1 ? "" : "s", axes.to_string(),
                               pass.strands().front().layout.shape.to_string());
    }
    const char* separator = "; reads ";
    if (pass.reads_dest()) summary += fmt::format("{}the destination", std::exchange(separator, ", "));
    for (const Step step : pass.arguments()) {
        if (const Array* const array = pass.formula().array_of(step))
            summary += fmt::format("{}{} {}", std::exchange(separator, ", "), array->dtype().name(),
                                   array->shape().to_string());
    }
    return summary;
}

StatementKernel explained(const Task& task) {
    if (const auto* const copy = std::get_if<ArrayCopy>(&task))
        return {"copy", fmt::format("copies {} {}", copy->src.dtype().name(), copy->src.shape().to_string()), ""};
    if (const auto* const other = std::get_if<OtherCall>(&task))
        return {other->name,
                fmt::format("works on {} {}", other->result.dtype().name(), other->result.shape().to_string()), ""};
    const PassCall& call = *std::get<0>(task);
    const BuiltinCall::Chosen chosen = call.choose();
    return {chosen.kernel.info().name, summary_of(call.pass()), call.kernel_source(chosen.choice->config).whole_text()};
}

}  // namespace

void check_operands(const Checks& checks, const Formula& formula) {
    for (Step step = 0; step != formula.size(); ++step) {
        if (is_floating(formula[step].dtype)) checks.computable("a value in the expression", formula[step].dtype);
        if (const Array* const array = formula.array_of(step)) checks.readable("an operand", *array);
    }
}

void assign(const CommandQueue& queue, std::string_view name, const Array& dest, const Expression& value) {
    const Context context = queue.context();
    const Formula formula{value};
    StatementKey key{context, name, dest, formula};
    if (key.run_if_known(queue)) return;
    const std::vector<Task> tasks = checked_schedule(context, name, dest, formula);
    if (tasks.size() == 1 && tasks.front().index() == 0) return key.run_and_keep(queue, *std::get<0>(tasks.front()));
    for (const Task& task : tasks) run(queue, task);
}

TuningProblem assignment_problem(const CommandQueue& queue, std::string_view name, const Array& dest,
                                 const Expression& value) {
    std::vector<Task> tasks = checked_schedule(queue.context(), name, dest, Formula{value});
    while (!tasks.empty() && tasks.back().index() != 0) tasks.pop_back();
    if (tasks.empty()) return problem_without_choice(name, [](CommandQueue& /*queue*/) {});
    for (const Task& task : std::span{tasks}.first(tasks.size() - 1)) run(queue, task);

    const std::shared_ptr<const PassCall>& call = std::get<0>(tasks.back());
    const Pass& pass = call->pass();
    TuningProblem problem = BuiltinCall::problem(call);
    problem.outputs.push_back({pass.dest()});
    // Configurations add in different orders.
    if (!pass.folds().empty()) problem.outputs.back().tolerance = {.relative = 1e-3, .absolute = 1e-3};
    if (pass.reads_dest()) problem.in_place.push_back(pass.dest());
    return problem;
}

}  // namespace yoke::kernels

namespace yoke {
inline namespace v2 {

using kernels::Checks;
using kernels::elementwise_name;
using kernels::in_type_of_dest;

void detail::Destination::operator=(const Expression& value) const {
    if (!needs_converting(value, dest_.dtype())) return kernels::assign(queue_, elementwise_name, dest_, value);
    kernels::assign(queue_, elementwise_name, dest_, in_type_of_dest(queue_, dest_, value));
}

void detail::Destination::update(Operator op, const Expression& value) const {
    kernels::require_broadcast(value.shape(), dest_.shape(), false);
    const Expression result = combine(op, dest_, value);
    if (!kernels::is_same_kind_cast(result.dtype(), dest_.dtype())) {
        fail("{}: cannot update in place, because the result is {} and dest is {}: cast the value, or use =",
             kernels::statement_name, result.dtype().name(), dest_.dtype().name());
    }
    *this = result;
}

std::vector<StatementKernel> detail::Destination::explain(const Expression& value) const {
    const kernels::Formula formula{in_type_of_dest(queue_, dest_, value)};
    std::vector<StatementKernel> all;
    for (const kernels::Task& task : kernels::checked_schedule(queue_.context(), elementwise_name, dest_, formula))
        all.push_back(kernels::explained(task));
    return all;
}

TuningProblem detail::Destination::tuning_problem(const Expression& value) const {
    return kernels::assignment_problem(queue_, elementwise_name, dest_, in_type_of_dest(queue_, dest_, value));
}

Array eval(const CommandQueue& queue, const Expression& value, DType dtype) {
    Array result{queue.context(), dtype, value.shape()};
    on(queue, result) = value;
    return result;
}

Elementwise::Elementwise(const CommandQueue& queue, DType dtype, const Shape& shape,
                         const std::vector<Operand>& operands, Formula formula)
    : Operation{queue}, formula_{std::move(formula)} {
    const Checks checks{kernels::statement_name, queue.context()};
    if (!formula_) checks.fail("the formula is an empty function");
    checks.computable("dest", dtype);
    for (const Operand& operand : operands) {
        add_slot(operand.name, operand.dtype, operand.shape);
        checks.computable(operand.name, operand.dtype);
    }
    add_slot("dest", dtype, shape);
}

TuningProblem Elementwise::tuning_problem() const {
    return on(queue(), array("dest")).tuning_problem(formula_(*this));
}

void Elementwise::enqueue() {
    on(queue(), array("dest")) = formula_(*this);
}

}  // namespace v2
}  // namespace yoke
