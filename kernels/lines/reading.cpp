#include "lines/reading.hpp"

#include "array/aliasing.hpp"
#include "base/access.hpp"
#include "lines/rows.hpp"
#include "statement/schedule.hpp"
#include "statement/statement.hpp"

#include <yoke/elementwise.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace yoke::kernels {
namespace {

// No kernel over lines adds more than this many, of 8 bytes each.
constexpr std::size_t most_kernels_arguments = 20;

/// The destination of a kernel that stores nothing at the elements. It has no memory.
Array stand_in(const Context& context, const Shape& domain) {
    const std::vector<std::int64_t> zeros(domain.rank());
    return detail::Access::make<Array>(Buffer{context, 0}, detail::Layout{domain, Strides{zeros}}, dtype<std::uint8_t>);
}

}  // namespace

Expression checked_operand(const Checks& checks, const Expression& operand) {
    Expression typed = detail::convert(operand, operand.dtype());
    check_operands(checks, Formula{typed});
    return typed;
}

Expression checked_operand(const Checks& checks, std::string_view slot, const Expression& operand, DType dtype,
                           const Shape& shape) {
    const Shape& own = operand.shape();
    const auto fits = [](std::int64_t extent, std::int64_t wanted) { return extent == 1 || extent == wanted; };
    if (own.rank() > shape.rank() || !std::equal(own.begin(), own.end(), shape.end() - own.rank(), fits))
        checks.fail(
            fmt::format("{} of shape {} do not broadcast to the shape {}", slot, own.to_string(), shape.to_string()));
    return checked_operand(checks, detail::convert(operand, dtype));
}

Reading::Reading(const CommandQueue& queue, std::vector<Value> values, const Shape& domain, const LineShape& shape)
    : Reading{queue, std::move(values), stand_in(queue.context(), domain), shape, std::nullopt} {}

Reading::Reading(const CommandQueue& queue, const Expression& value, const Array& dest, std::size_t axis,
                 const Fold& fold)
    : Reading{queue,
              {{"value", value}},
              dest,
              {only_axis(axis), LineShape::Access::stores},
              Combination{fold, dest.dtype()}} {}

Reading::Reading(const CommandQueue& queue, std::vector<Value> values, const Array& dest, const LineShape& shape,
                 std::optional<Combination> combination)
    : values_{std::move(values)},
      combination_{std::move(combination)},
      pass_{plan(queue, dest)},
      traversal_{pass_.strands(), shape},
      itinerary_{traversal_.itinerary()} {
    const std::size_t more_bytes = itinerary_.words().size_bytes() + 8 * most_kernels_arguments;
    if (!traversal_.is_crossed() && !pass_.overlaps_dest() &&
        operands_fit(pass_, queue.context().device().info(), most_kernels_arguments, more_bytes))
        return;

    // A statement can turn, split and read overlapping operands, so it stores the values as this kernel likes them.
    for (Value& value : values_) {
        const Array stored =
            combination_ ? dest : with_dense_lines(queue.context(), value.expression.dtype(), dest.shape(), shape.axes);
        on(queue, stored) = value.expression;
        value.expression = stored;
    }
    pass_ = plan(queue, dest);
    traversal_ = {pass_.strands(), shape};
    itinerary_ = traversal_.itinerary();
}

Pass Reading::plan(const CommandQueue& queue, const Array& dest) const {
    Node bundle{dtype<bool>, dest.shape(), 0, Node::Bundle{}};
    for (const Value& value : values_) bundle.operands.push_back(value.expression);
    Formula formula{Node::wrap(std::move(bundle))};
    for (const Task& task : schedule_reductions(queue.context(), elementwise_name, formula)) run(queue, task);
    const Step root = formula.result();
    return {std::move(formula), root, dest};
}

bool Reading::reads(const Array& array) const {
    return std::ranges::any_of(pass_.arguments(), [&](Step step) {
        const Array* const operand = pass_.formula().array_of(step);
        return operand != nullptr && detail::may_overlap(*operand, array);
    });
}

std::string Reading::signature() const {
    std::string text = pass_.signature() + traversal_.variant();
    if (!combination_) return text;
    const Fold& fold = combination_->fold;
    return text + fmt::format("{} {} {}{}", static_cast<int>(fold.op), fold.combination.size(), fold.combination,
                              fold.identity);
}

detail::TraversalBody Reading::body() const {
    std::vector<const char*> names(values_.size());
    std::ranges::transform(values_, names.begin(), &Value::name);
    return body_of(pass_, names, combination_);
}

std::vector<Argument> Reading::arguments() const {
    std::vector<Argument> all = operands_of(pass_.dest(), pass_.formula(), pass_.arguments());
    all.push_back(itinerary_.argument_for(all));
    return all;
}

}  // namespace yoke::kernels
