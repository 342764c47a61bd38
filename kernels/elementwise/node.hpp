// The tree behind an Expression.
#pragma once

#include "elementwise/number.hpp"

#include <yoke/expression.hpp>

#include <optional>
#include <string_view>
#include <variant>

namespace yoke::detail {

/// Never changes once it is made. Conversions are nodes of their own, so an operator's operands have one type.
struct ExpressionNode {
    /// A C++ number, which takes the type of whatever it meets.
    struct Weak {
        kernels::Number value;
    };
    struct Cast {
        Expression operand;
    };
    struct Call {
        Operator op;
        Expression left;
        std::optional<Expression> right{};
    };

    DType dtype;
    Shape shape;
    int terms;  ///< The operands and operators that the user wrote, counting shared ones each time.
    std::variant<Array, Weak, kernels::Scalar, Cast, Call> content;

    static const ExpressionNode& of(const Expression& expression) noexcept { return *expression.node_; }
    static Expression wrap(ExpressionNode node) {
        return Expression{std::make_shared<const ExpressionNode>(std::move(node))};
    }
};

/// As in the kernels: "add", "sqrt".
std::string_view name_of(Operator op);

/// As `cast`, but as NumPy assigns: a weak number must be in the type's range.
Expression convert(const Expression& operand, DType type);

}  // namespace yoke::detail
