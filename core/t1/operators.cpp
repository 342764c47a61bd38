// Python's arithmetic and comparisons, on 64-bit integers that may not overflow.
#include "t1/datum.hpp"
#include "t1/located.hpp"

#include <algorithm>
#include <cmath>
#include <compare>

namespace yoke::t1 {
namespace {

void check_overflow(bool overflowed) {
    if (overflowed) fail("an integer overflows 64 bits");
}

void check_divisor(bool is_zero) {
    if (is_zero) fail("division by zero");
}

std::int64_t integer_power(std::int64_t base, std::int64_t exponent) {
    std::int64_t result = 1;
    for (; exponent != 0; exponent /= 2) {
        if (exponent % 2 != 0) check_overflow(__builtin_mul_overflow(result, base, &result));
        if (exponent > 1) check_overflow(__builtin_mul_overflow(base, base, &base));
    }
    return result;
}

std::int64_t integer_division(Operator operation, std::int64_t left, std::int64_t right) {
    check_divisor(right == 0);
    if (right == -1) {  // The processor traps on the lowest integer over -1, even for the remainder.
        if (operation == Operator::modulo) return 0;
        check_overflow(left == INT64_MIN);
    }
    const std::int64_t remainder = left % right;
    const bool rounded_up = remainder != 0 && (remainder < 0) != (right < 0);
    if (operation == Operator::modulo) return rounded_up ? remainder + right : remainder;
    return left / right - (rounded_up ? 1 : 0);
}

std::int64_t integer_arithmetic(Operator operation, std::int64_t left, std::int64_t right) {
    std::int64_t result = 0;
    switch (operation) {
        case Operator::add: check_overflow(__builtin_add_overflow(left, right, &result)); break;
        case Operator::subtract: check_overflow(__builtin_sub_overflow(left, right, &result)); break;
        case Operator::multiply: check_overflow(__builtin_mul_overflow(left, right, &result)); break;
        case Operator::power: return integer_power(left, right);
        default: return integer_division(operation, left, right);
    }
    return result;
}

double real_division(Operator operation, double left, double right) {
    check_divisor(right == 0);
    if (operation == Operator::divide) return left / right;
    const double remainder = std::fmod(left, right);
    const bool rounded_up = remainder != 0 && (remainder < 0) != (right < 0);
    if (operation == Operator::modulo) return rounded_up ? remainder + right : remainder;
    // Flooring the rounded quotient would make 1 // 0.1 ten, which does not agree with 1 % 0.1.
    return std::round((left - remainder) / right) - (rounded_up ? 1 : 0);
}

double real_power(double base, double exponent) {
    check_divisor(base == 0 && exponent < 0);
    const double result = std::pow(base, exponent);
    if (!std::isfinite(result)) fail("{} ** {} is not a finite real number", base, exponent);
    return result;
}

Datum arithmetic(Operator operation, const Datum& left, const Datum& right) {
    if (left.is_integer() && right.is_integer() && operation != Operator::divide &&
        (operation != Operator::power || right.integer() >= 0)) {
        return Datum{integer_arithmetic(operation, left.integer(), right.integer())};
    }
    const double a = left.real();
    const double b = right.real();
    switch (operation) {
        case Operator::add: return Datum{a + b};
        case Operator::subtract: return Datum{a - b};
        case Operator::multiply: return Datum{a * b};
        case Operator::power: return Datum{real_power(a, b)};
        default: return Datum{real_division(operation, a, b)};
    }
}

Datum join(Datum::List left, const Datum::List& right) {
    left.insert(left.end(), right.begin(), right.end());
    return Datum{std::move(left)};
}

Datum item(const Datum::List& list, std::int64_t index) {
    const auto length = static_cast<std::int64_t>(list.size());
    if (index < -length || index >= length) fail("the index {} is outside a list of {}", index, length);
    return list[static_cast<std::size_t>(index < 0 ? index + length : index)];
}

std::partial_ordering order(const Datum& left, const Datum& right) {
    if (left.is_integer() && right.is_integer()) return left.integer() <=> right.integer();
    if (left.is_text() && right.is_text()) return left.text() <=> right.text();
    return left.real() <=> right.real();
}

bool equal(const Datum& left, const Datum& right) {
    return left.is_text() == right.is_text() && std::is_eq(order(left, right));
}

bool contains(const Datum::List& list, const Datum& wanted) {
    return std::ranges::any_of(list, [&](const Datum& listed) { return equal(listed, wanted); });
}

}  // namespace

Datum apply(Operator operation, const Datum& left, const Datum& right) {
    switch (operation) {
        case Operator::index: return item(left.list(), right.integer());
        case Operator::equal: return Datum{equal(left, right)};
        case Operator::not_equal: return Datum{!equal(left, right)};
        case Operator::less: return Datum{std::is_lt(order(left, right))};
        case Operator::less_equal: return Datum{std::is_lteq(order(left, right))};
        case Operator::greater: return Datum{std::is_gt(order(left, right))};
        case Operator::greater_equal: return Datum{std::is_gteq(order(left, right))};
        case Operator::in: return Datum{contains(right.list(), left)};
        case Operator::not_in: return Datum{!contains(right.list(), left)};
        default: break;
    }
    if (operation == Operator::add && left.is_list()) return join(left.list(), right.list());
    return arithmetic(operation, left, right);
}

}  // namespace yoke::t1
