// Building expressions: each node's type and shape are settled, and checked, as it is made.
#include "array/traversal/types.hpp"
#include "elementwise/node.hpp"
#include "elementwise/promotion.hpp"

#include <yoke/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace yoke {
inline namespace v2 {

using Node = detail::ExpressionNode;
using detail::Operator;
using kernels::Number;

namespace {

// This also bounds the depth of every recursion over a tree.
constexpr int max_terms = 256;

template <typename... Values>
[[noreturn]] void fail(fmt::format_string<Values...> format, Values&&... values) {
    throw InvalidArgument{"element-wise: " + fmt::format(format, std::forward<Values>(values)...)};
}

template <typename Content>
Expression make(DType type, const Shape& shape, int terms, Content content) {
    if (terms > max_terms) fail("an expression has {} operands and operators, and the limit is {}", terms, max_terms);
    return Node::wrap({type, shape, terms, std::move(content)});
}

DType require_arithmetic(DType type) {
    if (!kernels::is_plain_number(type) || (kernels::is_floating(type) && detail::real_type(type).size < 4)) {
        fail("there is no arithmetic on {}, only on booleans, integers, and single and double precision", type.name());
    }
    return type;
}

/// The type that a weak number has when it meets no other.
Expression make_number(DType type, const Number& value) {
    switch (type.kind) {
        case DType::Kind::boolean: return make(type, {}, 1, value.as(type));
        case DType::Kind::real: return make(dtype<double>, {}, 1, Node::Weak{value});
        case DType::Kind::complex: return make({type.kind, 2 * sizeof(double)}, {}, 1, Node::Weak{value});
        default: return make(dtype<std::int64_t>, {}, 1, Node::Weak{value});
    }
}

const Number* weak_value(const Expression& expression) {
    const auto* const weak = std::get_if<Node::Weak>(&Node::of(expression).content);
    return weak != nullptr ? &weak->value : nullptr;
}

DType common_type(const Expression& a, const Expression& b) {
    const bool weak = weak_value(a) != nullptr;
    if (weak == (weak_value(b) != nullptr)) return kernels::promote(a.dtype(), b.dtype());
    return weak ? kernels::promote_weak(b.dtype(), a.dtype()) : kernels::promote_weak(a.dtype(), b.dtype());
}

Shape common_shape(const Shape& a, const Shape& b) {
    if (a == b || b.rank() == 0) return a;
    Shape common;
    for (std::size_t back = std::max(a.rank(), b.rank()); back != 0; --back) {
        const auto extent = [&](const Shape& shape) { return back <= shape.rank() ? shape[shape.rank() - back] : 1; };
        if (extent(a) != extent(b) && extent(a) != 1 && extent(b) != 1) {
            fail("the shapes {} and {} do not broadcast together", a.to_string(), b.to_string());
        }
        common.push_back(extent(a) == 1 ? extent(b) : extent(a));
    }
    return common;
}

DType type_for(Operator op, DType common) {
    if (common == dtype<bool> && (op == Operator::subtract || op == Operator::negate)) {
        fail("cannot {} booleans: cast them first", name_of(op));
    }
    return kernels::working_type(op, common);
}

Expression convert_number(const Expression& operand, Number value, DType type) {
    if (operand.dtype().kind == DType::Kind::complex && type.kind != DType::Kind::complex && type != dtype<bool>) {
        fail("the complex number {} cannot become {}", value.to_string(), type.name());
    }
    if (kernels::is_integer(type)) {
        if (!Number{std::trunc(value.real)}.fits(type)) {
            fail("{} does not fit {}", value.to_string(), kernels::describe_range(type));
        }
        value.real = std::trunc(value.real);
    }
    return make(type, {}, 1, value.as(type));
}

}  // namespace

Expression::Expression(const Array& array)
    : Expression{make(require_arithmetic(array.dtype()), array.shape(), 1, array)} {}

Expression::Expression(DType type, const void* number) : Expression{make_number(type, Number::read(type, number))} {}

DType Expression::dtype() const noexcept {
    return node_->dtype;
}

const Shape& Expression::shape() const noexcept {
    return node_->shape;
}

Expression cast(const Expression& operand, DType dtype) {
    require_arithmetic(dtype);
    if (weak_value(operand) != nullptr || operand.dtype() == dtype) return detail::convert(operand, dtype);
    return make(dtype, operand.shape(), Node::of(operand).terms + 1, Node::Cast{operand});
}

Expression detail::combine(Operator op, const Expression& operand) {
    const DType type = type_for(op, operand.dtype());
    return make(op == Operator::abs ? detail::real_type(type) : type, operand.shape(), Node::of(operand).terms + 1,
                Node::Call{op, convert(operand, type)});
}

Expression detail::combine(Operator op, const Expression& left, const Expression& right) {
    const DType type = type_for(op, common_type(left, right));
    const kernels::Number* const exponent = op == Operator::pow ? weak_value(right) : nullptr;
    if (exponent != nullptr && exponent->real < 0 && kernels::is_integer(type)) {
        fail("cannot raise integers to the negative power {}", exponent->to_string());
    }
    return make(type, common_shape(left.shape(), right.shape()), Node::of(left).terms + Node::of(right).terms + 1,
                Node::Call{op, convert(left, type), convert(right, type)});
}

}  // namespace v2
}  // namespace yoke

namespace yoke::detail {

std::string_view name_of(Operator op) {
    constexpr std::array names{"add", "subtract", "multiply", "divide", "pow", "min",
                               "max", "negate",   "conj",     "abs",    "sqrt"};
    return names.at(static_cast<std::size_t>(op));
}

Expression convert(const Expression& operand, DType type) {
    if (const Number* const value = weak_value(operand)) return convert_number(operand, *value, type);
    if (operand.dtype() == type) return operand;
    return make(type, operand.shape(), Node::of(operand).terms, Node::Cast{operand});
}

}  // namespace yoke::detail
