// Building element-wise expressions: each node's type and shape are settled, and checked, as it is made.
#include "array/traversal/types.hpp"
#include "base/fail.hpp"
#include "expression/functions.hpp"
#include "expression/node.hpp"
#include "expression/promotion.hpp"

#include <algorithm>
#include <cmath>

namespace yoke {
inline namespace v2 {

using detail::convert;
using kernels::Node;
using kernels::Number;
using kernels::Operator;

namespace {

// This also bounds the depth of every recursion over a tree.
constexpr int max_terms = 256;

DType require_arithmetic(DType type) {
    if (!kernels::is_plain_number(type) ||
        (kernels::is_floating(type) && type.size < (type == detail::real_type(type) ? 2 : 8)))
        fail("there is no arithmetic on {}, only on booleans, and on numbers of NumPy's usual types", type.name());
    return type;
}

/// In the type that a weak number has when it meets no other.
Expression make_number(DType type, const Number& value) {
    switch (type.kind) {
        case DType::Kind::boolean: return detail::as_leaf(value.as(type));
        case DType::Kind::real: return Node::wrap({dtype<double>, {}, 1, Node::Weak{value}});
        case DType::Kind::complex: return Node::wrap({{type.kind, 2 * sizeof(double)}, {}, 1, Node::Weak{value}});
        default: return Node::wrap({dtype<std::int64_t>, {}, 1, Node::Weak{value}});
    }
}

const Number* weak_value(const Expression& expression) {
    const auto* const weak = Node::of(expression).as<Node::Weak>();
    return weak != nullptr ? &weak->value : nullptr;
}

DType common_type(const Expression& a, const Expression& b) {
    const bool weak = weak_value(a) != nullptr;
    if (weak == (weak_value(b) != nullptr)) return kernels::promote(a.dtype(), b.dtype());
    return weak ? kernels::promote_weak(b.dtype(), a.dtype()) : kernels::promote_weak(a.dtype(), b.dtype());
}

DType working_type_for(Operator op, const Expression& a, const Expression& b) {
    const DType common = common_type(a, b);
    const DType type = kernels::working_type(op, common);
    if (!kernels::is_integer(common) || !kernels::is_floating(type) || weak_value(a) != nullptr ||
        weak_value(b) != nullptr)
        return type;
    // As in NumPy, each becomes real by itself. So int16 and uint16 give float32, though together they need int32.
    return kernels::promote(kernels::working_type(op, a.dtype()), kernels::working_type(op, b.dtype()));
}

/// A node over operands that broadcast together.
template <typename Content>
Expression elementwise_node(DType type, Content content, std::vector<Expression> operands) {
    Shape shape = operands.empty() ? Shape{} : operands.front().shape();
    int terms = 1;
    for (const Expression& operand : operands) {
        if (operand.shape() != shape) shape = detail::common_shape(shape, operand.shape());
        terms += Node::of(operand).terms;
    }
    return Node::wrap({type, shape, terms, std::move(content), std::move(operands)});
}

/// Each copy of a handle is two atomic operations, which are most of a small statement's cost, so this makes few.
template <typename... Operands>
std::vector<Expression> all_as(DType type, const Operands&... operands) {
    std::vector<Expression> all;
    all.reserve(sizeof...(operands));
    ((detail::needs_converting(operands, type) ? all.push_back(convert(operands, type)) : all.push_back(operands)),
     ...);
    return all;
}

Expression convert_number(const Expression& operand, Number value, DType type) {
    if (kernels::is_complex(operand.dtype()) && !kernels::is_complex(type) && type != dtype<bool>)
        fail("the complex number {} cannot become {}", value.to_string(), type.name());
    if (kernels::is_integer(type)) {
        if (!Number{std::trunc(value.real)}.fits(type))
            fail("{} does not fit {}", value.to_string(), kernels::describe_range(type));
        value.real = std::trunc(value.real);
    }
    return detail::as_leaf(value.as(type));
}

/// Whether it is a weak integer that is out of the range of the integers that it meets.
bool is_beyond(const Expression& number, DType type) {
    return weak_value(number) != nullptr && kernels::is_integer(number.dtype()) && kernels::is_integer(type) &&
           !weak_value(number)->fits(type);
}

/// NumPy compares integers exactly, even where no type holds them both. Empty if the usual way is exact.
std::optional<Expression> compare_integers(Operator op, const Expression& left, const Expression& right) {
    if (!kernels::is_integer(left.dtype()) || !kernels::is_integer(right.dtype())) return std::nullopt;
    const auto widened = [](const Expression& number) {
        return cast(number, weak_value(number)->real < 0 ? dtype<std::int64_t> : dtype<std::uint64_t>);
    };
    if (is_beyond(left, right.dtype())) return combine(op, widened(left), right);
    if (is_beyond(right, left.dtype())) return combine(op, left, widened(right));
    if (kernels::is_integer(common_type(left, right))) return std::nullopt;

    const bool left_is_signed = left.dtype().kind == DType::Kind::signed_integer;
    return where((left_is_signed ? left : right) < 0, left_is_signed ? combine(op, -1, 0) : combine(op, 0, -1),
                 combine(op, cast<std::uint64_t>(left), cast<std::uint64_t>(right)));
}

}  // namespace

Expression::Expression(const Array& array)
    : node_{std::make_shared<const Node>(require_arithmetic(array.dtype()), array.shape(), 1, array)} {}

Expression::Expression(DType type, const void* number) : Expression{make_number(type, Number::read(type, number))} {}

DType Expression::dtype() const noexcept {
    return node_->dtype;
}

const Shape& Expression::shape() const noexcept {
    return node_->shape;
}

Expression detail::combine(Operator op, const Expression& operand) {
    const DType type = kernels::working_type(op, operand.dtype());
    return elementwise_node(kernels::result_type(op, type), Node::Call{op}, all_as(type, operand));
}

Expression detail::combine(Operator op, const Expression& left, const Expression& right) {
    const DType type = working_type_for(op, left, right);
    const DType result = kernels::result_type(op, type);
    if (result == dtype<bool> && type != dtype<bool>) {
        if (const std::optional<Expression> exact = compare_integers(op, left, right)) return *exact;
    }
    const Number* const exponent = op == Operator::pow ? weak_value(right) : nullptr;
    if (exponent != nullptr && exponent->real < 0 && kernels::is_integer(type))
        fail("cannot raise integers to the negative power {}", exponent->to_string());
    return elementwise_node(result, Node::Call{op}, all_as(type, left, right));
}

Expression where(const Expression& condition, const Expression& chosen, const Expression& otherwise) {
    const DType type = common_type(chosen, otherwise);
    return elementwise_node(type, Node::Where{},
                            {convert(condition, dtype<bool>), convert(chosen, type), convert(otherwise, type)});
}

Expression clip(const Expression& operand, const Expression& low, const Expression& high) {
    const bool no_floor = is_beyond(low, operand.dtype()) && weak_value(low)->real < 0;
    const Expression raised = no_floor ? operand : maximum(operand, low);
    return is_beyond(high, raised.dtype()) && weak_value(high)->real > 0 ? raised : minimum(raised, high);
}

Expression cast(const Expression& operand, DType dtype) {
    require_arithmetic(dtype);
    // Arithmetic on float16 is not rounded, so that cast is never idle.
    const bool idle = operand.dtype() == dtype && dtype != yoke::dtype<Float16>;
    return idle || weak_value(operand) != nullptr ? convert(operand, dtype)
                                                  : elementwise_node(dtype, Node::Cast{}, {operand});
}

Expression round_cast(const Expression& operand, DType dtype) {
    if (!kernels::is_integer(require_arithmetic(dtype))) fail("round_cast gives integers, not {}", dtype.name());
    if (kernels::is_complex(operand.dtype()))
        fail("round_cast does not take {}: give it the real or the imaginary parts", operand.dtype().name());
    return elementwise_node(dtype, Node::Cast{.rounds = true}, {convert(operand, operand.dtype())});
}

Expression custom(DType dtype, std::string code, std::span<const Expression> operands) {
    if (operands.size() > Node::max_operands)
        fail("a custom expression has {} operands, and the limit is {}", operands.size(), Node::max_operands);
    std::vector<Expression> typed;
    for (const Expression& operand : operands) typed.push_back(convert(operand, operand.dtype()));
    return elementwise_node(require_arithmetic(dtype), Node::Custom{std::move(code)}, std::move(typed));
}

}  // namespace v2
}  // namespace yoke

namespace yoke::detail {

Expression ExpressionNode::wrap(ExpressionNode&& node) {
    if (node.terms > max_terms)
        fail("an expression has {} operands and operators, and the limit is {}", node.terms, max_terms);
    return Expression{std::make_shared<const ExpressionNode>(std::move(node))};
}

Expression convert(const Expression& operand, DType type) {
    if (const Number* const value = weak_value(operand)) return convert_number(operand, *value, type);
    if (operand.dtype() == type) return operand;
    return Node::wrap({type, operand.shape(), Node::of(operand).terms, Node::Cast{}, {operand}});
}

Expression as_leaf(const kernels::Scalar& scalar) {
    return Node::wrap({scalar.dtype, {}, 1, scalar});
}

Shape common_shape(const Shape& a, const Shape& b) {
    if (b.rank() == 0) return a;
    Shape common;
    for (std::size_t back = std::max(a.rank(), b.rank()); back != 0; --back) {
        const auto extent = [&](const Shape& shape) { return back <= shape.rank() ? shape[shape.rank() - back] : 1; };
        if (extent(a) != extent(b) && extent(a) != 1 && extent(b) != 1)
            fail("the shapes {} and {} do not broadcast together", a.to_string(), b.to_string());
        common.push_back(extent(a) == 1 ? extent(b) : extent(a));
    }
    checked_bytes(common, dtype<std::byte>);
    return common;
}

Expression with_terms(const Expression& expression, int terms) {
    Node node = Node::of(expression);
    node.terms = terms;
    return Node::wrap(std::move(node));
}

Expression look_up(const Expression& value, const Expression& places) {
    // Arithmetic on float16 is not rounded on the way.
    const Expression stored = convert(value, kernels::working_type(value.dtype()));
    return convert(Node::wrap({stored.dtype(), places.shape(), 0, Node::Lookup{}, {places, stored}}), value.dtype());
}

Expression places_in(const Layout& layout) {
    return Node::wrap({dtype<std::int64_t>, layout.shape, 0, Node::Places{layout}});
}

}  // namespace yoke::detail
