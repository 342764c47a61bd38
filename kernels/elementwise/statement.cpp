// Assigning an expression to an array.
#include <yoke/elementwise.hpp>

#include "elementwise/formula_plan.hpp"
#include "elementwise/node.hpp"
#include "elementwise/overlap.hpp"
#include "elementwise/promotion.hpp"
#include "support/checks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace yoke {
inline namespace v2 {

using kernels::Checks;
using kernels::FormulaPlan;

namespace {

constexpr std::string_view operation_name = "element-wise";
constexpr std::string_view stored_name = "yoke.elementwise";

bool broadcasts_to(const Shape& value, const Shape& dest) {
    for (std::size_t back = 1; back <= value.rank(); ++back) {
        const std::int64_t extent = value[value.rank() - back];
        if (extent != 1 && (back > dest.rank() || extent != dest[dest.rank() - back])) return false;
    }
    return true;
}

[[noreturn]] void fail_on_shape(const Checks& checks, const Shape& value, const Shape& dest) {
    checks.fail(
        fmt::format("a value of shape {} does not broadcast to dest's shape {}", value.to_string(), dest.to_string()));
}

kernels::Formula checked_formula(const Context& context, const Array& dest, const Expression& value) {
    const Checks checks{operation_name, context};
    checks.writable("dest", dest);
    checks.computable("dest", dest.dtype());
    if (!broadcasts_to(value.shape(), dest.shape())) fail_on_shape(checks, value.shape(), dest.shape());
    kernels::Formula formula{dest, detail::convert(value, dest.dtype())};
    for (const Array& array : formula.arrays()) {
        checks.readable("an operand", array);
        checks.aligned(&array == &formula.dest() ? "dest" : "an operand", array);
    }
    checks.computable("a value in the expression", formula.most_precise());
    return formula;
}

/// An operand that is exactly the destination is safe, and is not among the others.
bool overwrites_an_operand(const kernels::Formula& formula) {
    return std::ranges::any_of(std::span{formula.arrays()}.subspan(1),
                               [&](const Array& operand) { return kernels::may_overlap(formula.dest(), operand); });
}

void assign(const CommandQueue& queue, const Array& dest, const Expression& value) {
    const Context context = queue.context();
    kernels::Formula formula = checked_formula(context, dest, value);
    if (dest.size() == 0) return;
    if (!overwrites_an_operand(formula)) return FormulaPlan{context, stored_name, std::move(formula)}.run(queue);
    const Array result{context, dest.dtype(), dest.shape()};
    assign(queue, result, value);
    queue.copy(result, dest);
}

TuningProblem problem_for(const Context& context, const Array& dest, const Expression& value) {
    kernels::Formula formula = checked_formula(context, dest, value);
    if (dest.size() == 0) return kernels::problem_without_choice(stored_name, [](CommandQueue& /*queue*/) {});
    if (overwrites_an_operand(formula)) return problem_for(context, {context, dest.dtype(), dest.shape()}, value);
    const bool in_place = formula.reads_dest();
    TuningProblem problem =
        kernels::Plan::problem(std::make_shared<FormulaPlan>(context, stored_name, std::move(formula)));
    problem.outputs.push_back({dest});
    if (in_place) problem.in_place.push_back(dest);
    return problem;
}

}  // namespace

void detail::Destination::operator=(const Expression& value) const {
    assign(queue_, dest_, value);
}

TuningProblem detail::Destination::tuning_problem(const Expression& value) const {
    return problem_for(queue_.context(), dest_, value);
}

void detail::Destination::update(Operator op, const Expression& value) const {
    const Checks checks{operation_name, queue_.context()};
    if (value.shape().rank() > dest_.rank() || !broadcasts_to(value.shape(), dest_.shape())) {
        fail_on_shape(checks, value.shape(), dest_.shape());
    }
    const Expression result = combine(op, dest_, value);
    if (!kernels::is_same_kind_cast(result.dtype(), dest_.dtype())) {
        checks.fail(fmt::format("cannot {} in place, because the result is {} and dest is {}: cast the value, or use =",
                                name_of(op), result.dtype().name(), dest_.dtype().name()));
    }
    assign(queue_, dest_, result);
}

Elementwise::Elementwise(const CommandQueue& queue, DType dtype, const Shape& shape,
                         const std::vector<Operand>& operands, Formula formula)
    : Operation{queue}, formula_{std::move(formula)} {
    const Checks checks{operation_name, queue.context()};
    if (!formula_) checks.fail("the formula is an empty function");
    checks.computable("dest", dtype);
    for (const Operand& operand : operands) {
        add_slot(operand.name, operand.dtype, operand.shape);
        checks.computable(operand.name, operand.dtype);
    }
    add_slot("dest", dtype, shape);
}

TuningProblem Elementwise::tuning_problem() const {
    return problem_for(queue().context(), array("dest"), formula_(*this));
}

void Elementwise::enqueue() {
    assign(queue(), array("dest"), formula_(*this));
}

}  // namespace v2
}  // namespace yoke
