// Assigning an expression to an array.
#include <yoke/elementwise.hpp>

#include "elementwise/formula_call.hpp"
#include "elementwise/node.hpp"
#include "elementwise/promotion.hpp"
#include "support/checks.hpp"
#include "support/scratch.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace yoke {
inline namespace v2 {

using kernels::Checks;
using kernels::FormulaCall;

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

kernels::Formula formula_for(const Array& dest, const Expression& value) {
    return {dest, detail::convert(value, dest.dtype())};
}

kernels::Formula checked_formula(const Context& context, const Array& dest, const Expression& value) {
    const Checks checks{operation_name, context};
    checks.writable("dest", dest);
    checks.computable("dest", dest.dtype());
    if (!broadcasts_to(value.shape(), dest.shape())) fail_on_shape(checks, value.shape(), dest.shape());
    kernels::Formula formula = formula_for(dest, value);
    formula.require_within_limits();
    for (const Array& array : formula.arrays()) checks.readable("an operand", array);
    checks.computable("a value in the expression", formula.most_precise());
    return formula;
}

/// An operand that is exactly the destination is safe, and is not among the others.
bool can_write_dest(const kernels::Formula& formula) {
    return kernels::can_write(formula.dest(), std::span{formula.arrays()}.subspan(1));
}

void compute(const CommandQueue& queue, kernels::Formula formula, const Expression& value);

/// The same value, with its largest part of at most `terms` operands and operators worked out beforehand.
Expression with_part_computed(const CommandQueue& queue, const Expression& value, int terms) {
    using Node = detail::ExpressionNode;
    Node node = Node::of(value);
    if (node.terms <= terms) {
        const Array computed{queue.context(), node.dtype, node.shape};
        compute(queue, formula_for(computed, value), value);
        return computed;
    }
    auto* const call = std::get_if<Node::Call>(&node.content);
    Expression* part = call != nullptr ? &call->left : &std::get<Node::Cast>(node.content).operand;
    if (call != nullptr && call->right && Node::of(*call->right).terms > Node::of(*part).terms) part = &*call->right;
    node.terms -= Node::of(*part).terms;
    *part = with_part_computed(queue, *part, terms);
    node.terms += Node::of(*part).terms;
    return Node::wrap(std::move(node));
}

/// If the arguments are too many for one launch, this computes half of the value and returns the rest.
std::optional<Expression> simpler_value(const CommandQueue& queue, const FormulaCall& call, const Expression& value) {
    constexpr int fewest_terms_to_split = 8;
    const int terms = detail::ExpressionNode::of(value).terms;
    if (call.arguments_fit() || terms < fewest_terms_to_split) return std::nullopt;
    return with_part_computed(queue, value, terms / 2);
}

kernels::Formula with_aligned_operands(const CommandQueue& queue, kernels::Formula formula) {
    for (std::size_t i = 1; i != formula.arrays().size(); ++i) {
        if (!kernels::is_aligned(formula.arrays()[i])) formula.replace(i, kernels::aligned(queue, formula.arrays()[i]));
    }
    return formula;
}

/// For a value that has been checked, or a part of one, and its formula.
void compute(const CommandQueue& queue, kernels::Formula formula, const Expression& value) {
    const Context context = queue.context();
    const Array dest = formula.dest();
    if (dest.size() == 0) return;
    if (!can_write_dest(formula)) {
        const Array result{context, dest.dtype(), dest.shape()};
        compute(queue, formula_for(result, value), value);
        return queue.copy(result, dest);
    }
    const FormulaCall call{context, stored_name, with_aligned_operands(queue, std::move(formula))};
    if (const std::optional<Expression> simpler = simpler_value(queue, call, value))
        return compute(queue, formula_for(dest, *simpler), *simpler);
    call.run(queue);
}

void assign(const CommandQueue& queue, const Array& dest, const Expression& value) {
    compute(queue, checked_formula(queue.context(), dest, value), value);
}

TuningProblem problem_for(const CommandQueue& queue, kernels::Formula formula, const Expression& value) {
    const Context context = queue.context();
    const Array dest = formula.dest();
    if (dest.size() == 0) return kernels::problem_without_choice(stored_name, [](CommandQueue& /*queue*/) {});
    if (!can_write_dest(formula))
        return problem_for(queue, formula_for({context, dest.dtype(), dest.shape()}, value), value);
    const bool in_place = formula.reads_dest();
    const auto call =
        std::make_shared<FormulaCall>(context, stored_name, with_aligned_operands(queue, std::move(formula)));
    if (const std::optional<Expression> simpler = simpler_value(queue, *call, value))
        return problem_for(queue, formula_for(dest, *simpler), *simpler);
    TuningProblem problem = kernels::BuiltinCall::problem(call);
    problem.outputs.push_back({dest});
    if (in_place) problem.in_place.push_back(dest);
    return problem;
}

}  // namespace

void detail::Destination::operator=(const Expression& value) const {
    assign(queue_, dest_, value);
}

TuningProblem detail::Destination::tuning_problem(const Expression& value) const {
    return problem_for(queue_, checked_formula(queue_.context(), dest_, value), value);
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
    const Expression value = formula_(*this);
    return problem_for(queue(), checked_formula(queue().context(), array("dest"), value), value);
}

void Elementwise::enqueue() {
    assign(queue(), array("dest"), formula_(*this));
}

}  // namespace v2
}  // namespace yoke
