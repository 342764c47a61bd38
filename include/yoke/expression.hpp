// Element-wise arithmetic on arrays, written down now and computed when it is assigned with `on`.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/dtype.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

namespace yoke {
inline namespace v2 {

class Expression;

namespace detail {

struct ExpressionNode;

enum class Operator : std::uint8_t {
#define YOKE_FUNCTION(form, name, ...) name,
#define YOKE_OPERATOR(form, name, ...) name,
#include <yoke/functions.inc>
#undef YOKE_FUNCTION
#undef YOKE_OPERATOR
};

template <typename T>
concept Numeric = std::is_arithmetic_v<T> || Complex<T> || std::same_as<T, Float16>;

template <typename T>
concept Elements = std::derived_from<T, Array> || std::same_as<T, Expression>;

/// One side must be an array or an expression, so that these functions never capture plain arithmetic.
template <typename A, typename B>
concept Operands = (Elements<A> && (Elements<B> || Numeric<B>)) || (Numeric<A> && Elements<B>);

}  // namespace detail

/// A handle to a formula over arrays and numbers. It keeps its arrays alive, and making one enqueues nothing.
///
/// Shapes broadcast and types promote as in NumPy 2, with C++ numbers weak. Whatever makes an expression throws
/// InvalidArgument if the operands do not go together, or past 256 operands and operators in all.
class YOKE_API Expression {
public:
    Expression(const Array& array);

    template <detail::Numeric T>
    Expression(const T& number) : Expression{yoke::dtype<T>, &number} {}

    [[nodiscard]] DType dtype() const noexcept;
    [[nodiscard]] const Shape& shape() const noexcept;

private:
    friend detail::ExpressionNode;
    explicit Expression(std::shared_ptr<const detail::ExpressionNode> node) noexcept : node_{std::move(node)} {}
    Expression(DType type, const void* number);

    detail::Shared<const detail::ExpressionNode> node_;
};

namespace detail {
YOKE_API Expression combine(Operator op, const Expression& operand);
YOKE_API Expression combine(Operator op, const Expression& left, const Expression& right);
}  // namespace detail

// The functions of functions.inc, such as `exp(x)`. As templates that convert their arguments, they give way to any
// function of the same name that a program has for arrays or expressions.
#define YOKE_DECLARE_UNARY(name)                                 \
    template <typename = void>                                   \
    [[nodiscard]] Expression name(const Expression& operand) {   \
        return detail::combine(detail::Operator::name, operand); \
    }
#define YOKE_DECLARE_BINARY(name)                                                    \
    template <typename = void>                                                       \
    [[nodiscard]] Expression name(const Expression& left, const Expression& right) { \
        return detail::combine(detail::Operator::name, left, right);                 \
    }
#define YOKE_DECLARE_HIDDEN(name)

// Its operators, such as `x > 0`, and the functions of release 1.0 take their arguments as they are.
#define YOKE_DECLARE_EXACT_UNARY(spelling, name)                 \
    template <detail::Elements T>                                \
    [[nodiscard]] Expression spelling(const T& operand) {        \
        return detail::combine(detail::Operator::name, operand); \
    }
#define YOKE_DECLARE_EXACT_BINARY(spelling, name)                      \
    template <typename A, typename B>                                  \
        requires detail::Operands<A, B>                                \
    [[nodiscard]] Expression spelling(const A& left, const B& right) { \
        return detail::combine(detail::Operator::name, left, right);   \
    }

#define YOKE_FUNCTION(form, name, ...) YOKE_DECLARE_##form(name)
#define YOKE_OPERATOR(form, name, symbol, ...) YOKE_DECLARE_EXACT_##form(operator symbol, name)
#include <yoke/functions.inc>
YOKE_DECLARE_EXACT_UNARY(abs, abs)
YOKE_DECLARE_EXACT_UNARY(conj, conj)
YOKE_DECLARE_EXACT_UNARY(sqrt, sqrt)
YOKE_DECLARE_EXACT_BINARY(pow, pow)
YOKE_DECLARE_EXACT_BINARY(min, minimum)
YOKE_DECLARE_EXACT_BINARY(max, maximum)
#undef YOKE_FUNCTION
#undef YOKE_OPERATOR
#undef YOKE_DECLARE_UNARY
#undef YOKE_DECLARE_BINARY
#undef YOKE_DECLARE_HIDDEN
#undef YOKE_DECLARE_EXACT_UNARY
#undef YOKE_DECLARE_EXACT_BINARY

// Lookup finds std::min for arrays of std::complex, and would prefer it to the above.
template <detail::Elements T>
[[nodiscard]] Expression min(const T& left, const T& right) {
    return minimum(left, right);
}

template <detail::Elements T>
[[nodiscard]] Expression max(const T& left, const T& right) {
    return maximum(left, right);
}

/// `chosen` where the condition is not zero, and `otherwise` elsewhere.
[[nodiscard]] YOKE_API Expression where(const Expression& condition, const Expression& chosen,
                                        const Expression& otherwise);

/// `minimum(maximum(operand, low), high)`. A number may lie beyond an integer type's range, and then limits nothing.
[[nodiscard]] YOKE_API Expression clip(const Expression& operand, const Expression& low, const Expression& high);

/// NumPy's `astype`. The result is not weak, so `cast<double>(0.1)` promotes like an array.
[[nodiscard]] YOKE_API Expression cast(const Expression& operand, DType dtype);

template <detail::Numeric T>
[[nodiscard]] Expression cast(const Expression& operand) {
    return cast(operand, dtype<T>);
}

/// Quantises: the integer of this dtype that is nearest to each element. A tie goes to the even one, and NaN gives 0.
[[nodiscard]] YOKE_API Expression round_cast(const Expression& operand, DType dtype);

template <std::integral T>
[[nodiscard]] Expression round_cast(const Expression& operand) {
    return round_cast(operand, dtype<T>);
}

/// An expression in the portable dialect, whose value is converted to `dtype`. In it the operands are `a`, `b` and so
/// on, up to `h`, each of its own type. It may use complex.h, math.h and bits.h of yoke/device. A statement that has a
/// mistake in it throws CompileError.
[[nodiscard]] YOKE_API Expression custom(DType dtype, std::string code, std::span<const Expression> operands);

/// The same, where a number keeps its C++ type: `custom<float>("a * a + b", x, 1.0f)`.
template <detail::Numeric T, typename... Operands>
[[nodiscard]] Expression custom(std::string code, const Operands&... operands) {
    [[maybe_unused]] const auto typed = []<typename Operand>(const Operand& operand) -> Expression {
        if constexpr (detail::Numeric<Operand>) {
            return cast<Operand>(operand);
        } else {
            return operand;
        }
    };
    const std::initializer_list<Expression> list{typed(operands)...};
    return custom(dtype<T>, std::move(code), list);
}

}  // namespace v2
}  // namespace yoke
