// The tree behind an Expression.
#pragma once

#include "expression/number.hpp"
#include "layout/layout.hpp"

#include <yoke/expression.hpp>
#include <yoke/reduce.hpp>

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace yoke::detail {

/// A reduction of a node's first operand. The node's shape is that of the other axes, with any axes of extent 1.
struct Fold {
    enum class Kind : std::uint8_t {
        plain,           ///< By `op`.
        users,           ///< By `combination`, from `identity`.
        place,           ///< The second operand, at the first element that none beats by `op`.
        scatter,         ///< The sum of the squared distances from the mean.
        scatter_of_some  ///< The same, without the NaNs.
    };

    /// What a public Reduction means, but for its axes.
    static Fold of(const Reduction& reduction);
    static DType result_type(const Reduction& reduction, DType element) { return reduction.dtype_.value_or(element); }

    /// Whether there is no result for no elements.
    [[nodiscard]] bool needs_elements() const noexcept;

    bool operator==(const Fold&) const = default;

    Kind kind;
    Operator op{};
    AxisSet axes{};
    std::string combination{};
    std::string identity{};
};

/// Never changes once it is made. Conversions are nodes of their own, so a call's operands have one type.
struct ExpressionNode {
    /// A C++ number, which takes the type of whatever it meets.
    struct Weak {
        kernels::Number value;
    };
    /// Each element is its own place in the layout, as int64.
    struct Places {
        Layout layout;
        bool operator==(const Places&) const = default;
    };
    /// The same, rolled along each axis. The operand computes them, and this lets a further roll start again.
    struct RolledPlaces {
        Layout layout;
        Shape shifts;
    };
    /// The elements of a buffer at the places that the operand gives. They are all within `source`.
    struct Gather {
        Array source;
    };
    /// The same from the value of the second operand, which is first stored in a dense array.
    struct Lookup {
        bool operator==(const Lookup&) const = default;
    };
    /// Its operand as it is: indices along an axis of this extent, which guard mode checks.
    struct Indices {
        const char* user;
        std::size_t axis;
        std::int64_t extent;
    };
    /// What another built-in makes of the operand. It is only ever looked up.
    struct Computed {
        const char* name;
        std::function<void(const CommandQueue&, const Array& dest)> enqueue;
    };
    /// The root of a formula whose kernel uses each operand for itself.
    struct Bundle {};
    struct Cast {
        bool rounds = false;
        bool operator==(const Cast&) const = default;
    };
    struct Call {
        Operator op;
        bool operator==(const Call&) const = default;
    };
    struct Where {
        bool operator==(const Where&) const = default;
    };
    struct Custom {
        std::string code;
        bool operator==(const Custom&) const = default;
    };

    static constexpr std::size_t max_operands = 8;

    DType dtype;
    Shape shape;  ///< The operands broadcast to it, but for those of a Fold or Computed, and a Lookup's second.
    int terms;    ///< The operands and operators that the user wrote, counting shared ones each time.
    std::variant<Array, Weak, kernels::Scalar, Places, RolledPlaces, Gather, Lookup, Indices, Computed, Bundle, Cast,
                 Call, Where, Custom, Fold>
        content;
    std::vector<Expression> operands{};

    template <typename Content>
    [[nodiscard]] const Content* as() const noexcept {
        return std::get_if<Content>(&content);
    }

    /// The operands that have an element for each of this node's, or for a Fold those that it reduces.
    [[nodiscard]] std::span<Expression> walked_operands() noexcept {
        return std::span{operands}.first(as<Lookup>() != nullptr ? 1 : operands.size());
    }

    static const ExpressionNode& of(const Expression& expression) noexcept { return *expression.node_; }

    /// Throws InvalidArgument if it has too many terms.
    static Expression wrap(ExpressionNode&& node);
};

/// As `cast`, but as NumPy assigns: a weak number must be in the type's range.
Expression convert(const Expression& operand, DType type);

inline bool needs_converting(const Expression& operand, DType type) noexcept {
    return ExpressionNode::of(operand).dtype != type ||
           ExpressionNode::of(operand).as<ExpressionNode::Weak>() != nullptr;
}

/// A number that is not weak. It may be of a type with no arithmetic.
Expression as_leaf(const kernels::Scalar& scalar);

/// Each element's place in the layout. It counts as no term.
Expression places_in(const Layout& layout);

/// The same expression, counted as so many terms.
Expression with_terms(const Expression& expression, int terms);

/// The elements of a value, in row-major order, at these places. They are all within it.
Expression look_up(const Expression& value, const Expression& places);

/// The shape to which both broadcast. Throws InvalidArgument if there is none.
Shape common_shape(const Shape& a, const Shape& b);

/// For a function that is made of others: `build(operand)`, counted as one term more than the operand.
template <typename Build>
Expression as_one_term(const Expression& operand, const Build& build) {
    return with_terms(build(with_terms(convert(operand, operand.dtype()), 0)), ExpressionNode::of(operand).terms + 1);
}

}  // namespace yoke::detail

namespace yoke::kernels {
using detail::Fold;
using detail::Operator;
using Node = detail::ExpressionNode;
}  // namespace yoke::kernels
