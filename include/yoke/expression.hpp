// Element-wise arithmetic on arrays, written down now and computed when it is assigned with `on`.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/dtype.hpp>

#include <concepts>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

namespace yoke {
inline namespace v2 {

class Expression;

namespace detail {

struct ExpressionNode;

enum class Operator : std::uint8_t { add, subtract, multiply, divide, pow, min, max, negate, conj, abs, sqrt };

template <typename T>
concept Numeric = std::is_arithmetic_v<T> || Complex<T>;

template <typename T>
concept Elements = std::derived_from<T, Array> || std::same_as<T, Expression>;

/// Two plain numbers are none of our business.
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

/// NumPy's `astype`. The result is not weak, so `cast<double>(0.1)` promotes like an array.
[[nodiscard]] YOKE_API Expression cast(const Expression& operand, DType dtype);

template <detail::Numeric T>
[[nodiscard]] Expression cast(const Expression& operand) {
    return cast(operand, dtype<T>);
}

template <typename A, typename B>
    requires detail::Operands<A, B>
[[nodiscard]] Expression operator+(const A& left, const B& right) {
    return detail::combine(detail::Operator::add, left, right);
}

template <typename A, typename B>
    requires detail::Operands<A, B>
[[nodiscard]] Expression operator-(const A& left, const B& right) {
    return detail::combine(detail::Operator::subtract, left, right);
}

template <typename A, typename B>
    requires detail::Operands<A, B>
[[nodiscard]] Expression operator*(const A& left, const B& right) {
    return detail::combine(detail::Operator::multiply, left, right);
}

/// Between integers it truncates, and division by zero gives 0.
template <typename A, typename B>
    requires detail::Operands<A, B>
[[nodiscard]] Expression operator/(const A& left, const B& right) {
    return detail::combine(detail::Operator::divide, left, right);
}

/// Between integers, a negative exponent is an error as a number, and truncates the result as an element.
template <typename A, typename B>
    requires detail::Operands<A, B>
[[nodiscard]] Expression pow(const A& left, const B& right) {
    return detail::combine(detail::Operator::pow, left, right);
}

/// NaN if either is. Complex numbers are ordered by their real parts first.
template <typename A, typename B>
    requires detail::Operands<A, B>
[[nodiscard]] Expression min(const A& left, const B& right) {
    return detail::combine(detail::Operator::min, left, right);
}

template <typename A, typename B>
    requires detail::Operands<A, B>
[[nodiscard]] Expression max(const A& left, const B& right) {
    return detail::combine(detail::Operator::max, left, right);
}

// Lookup finds std::min for arrays of std::complex, and would prefer it to the above.
template <detail::Elements T>
[[nodiscard]] Expression min(const T& left, const T& right) {
    return detail::combine(detail::Operator::min, left, right);
}

template <detail::Elements T>
[[nodiscard]] Expression max(const T& left, const T& right) {
    return detail::combine(detail::Operator::max, left, right);
}

template <detail::Elements T>
[[nodiscard]] Expression operator-(const T& operand) {
    return detail::combine(detail::Operator::negate, operand);
}

template <detail::Elements T>
[[nodiscard]] Expression conj(const T& operand) {
    return detail::combine(detail::Operator::conj, operand);
}

template <detail::Elements T>
[[nodiscard]] Expression abs(const T& operand) {
    return detail::combine(detail::Operator::abs, operand);
}

template <detail::Elements T>
[[nodiscard]] Expression sqrt(const T& operand) {
    return detail::combine(detail::Operator::sqrt, operand);
}

}  // namespace v2
}  // namespace yoke
