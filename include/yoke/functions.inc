// The element-wise functions, a row each. expression.hpp declares them from this table, and the library compiles them
// from it. New rows go at the end, as a program holds their numbers.
//
//     YOKE_FUNCTION(form, name, result, booleans, integers, reals, complexes)
//     YOKE_OPERATOR(form, name, symbol, result, booleans, integers, reals, complexes)
//
// form    UNARY or BINARY, or HIDDEN for one that this table does not declare
// result  its type, beside that of the operands: same, boolean, real or complex
//
// The operands are promoted to one type, and the last four columns say what happens for each kind of type. That is
// `refused`, a conversion such as `as_real`, or an expression in `a` and `b` in the portable dialect. In that, {T} is the
// type, {bits} its size, {U} an unsigned type in which it wraps, and {f} the suffix of complex.h's functions.

// Arithmetic. A CPU traps on a division by 0, and on the least integer divided by -1.
YOKE_OPERATOR(BINARY, add, +, same, "a || b", "({U})a + ({U})b", "a + b", "complex_add{f}(a, b)")
YOKE_OPERATOR(BINARY, subtract, -, same, refused, "({U})a - ({U})b", "a - b", "complex_sub{f}(a, b)")
YOKE_OPERATOR(BINARY, multiply, *, same, "a && b", "({U})a * ({U})b", "a * b", "complex_mul{f}(a, b)")
YOKE_OPERATOR(BINARY, quotient, /, same, as_int8, "TRAPS(b) ? ({U})a * ({U})b : ({U})(a / b)", "a / b", "complex_div{f}(a, b)")
YOKE_OPERATOR(UNARY, negative, -, same, refused, "0 - ({U})a", "-a", "complex_neg{f}(a)")
YOKE_OPERATOR(UNARY, positive, +, same, refused, "a", "a", "a")
YOKE_FUNCTION(BINARY, divide, same, as_float64, as_float64, "a / b", "complex_div{f}(a, b)")
YOKE_FUNCTION(BINARY, floor_divide, same, as_int8, "TRAPS(b) ? ({U})a * ({U})b : ({U})(a / b) - ROUNDED_UP(a % b, b)", "floor_quotient{f}(a, b)", refused)
YOKE_FUNCTION(BINARY, remainder, same, as_int8, "TRAPS(b) ? 0 : a % b + (ROUNDED_UP(a % b, b) ? b : 0)", "floor_remainder{f}(a, b)", refused)
YOKE_FUNCTION(UNARY, reciprocal, same, as_int8, "a == 1 || (a < 0 && a == ({T})-1) ? a : 0", "1 / a", "complex_div{f}(make_{T}(1, 0), a)")
YOKE_FUNCTION(UNARY, square, same, as_int8, "({U})a * ({U})a", "a * a", "complex_mul{f}(a, a)")
YOKE_FUNCTION(HIDDEN, pow, same, as_int8, "b >= 0 || a == 1 || a == ({T})-1 ? raise_{U}(a, b) : 0", "b == 2 ? a * a : pow(a, b)", "complex_pow{f}(a, b)")
YOKE_FUNCTION(HIDDEN, sqrt, same, as_real, as_real, "sqrt(a)", "complex_sqrt{f}(a)")
YOKE_FUNCTION(BINARY, hypot, same, as_real, as_real, "hypot(a, b)", refused)

// Signs and parts.
YOKE_FUNCTION(HIDDEN, abs, real, "a", "a < 0 ? 0 - ({U})a : ({U})a", "fabs(a)", "complex_abs{f}(a)")
YOKE_FUNCTION(UNARY, sign, same, refused, "(a > 0) - (a < 0)", "a > 0 ? 1 : a < 0 ? -1 : a == 0 ? 0 : a", "complex_sign{f}(a)")
YOKE_FUNCTION(UNARY, signbit, boolean, "0", "a < 0", "copysign(({T})1, a) < 0", refused)
YOKE_FUNCTION(BINARY, copysign, same, as_real, as_real, "copysign(a, b)", refused)
YOKE_FUNCTION(HIDDEN, conj, same, as_int8, "a", "a", "complex_conj{f}(a)")
YOKE_FUNCTION(UNARY, real, real, "a", "a", "a", "a.x")
YOKE_FUNCTION(UNARY, imag, real, "0", "0", "0", "a.y")
YOKE_FUNCTION(UNARY, angle, real, as_float64, as_real, "atan2(({T})0, a)", "complex_arg{f}(a)")
YOKE_FUNCTION(UNARY, norm, real, as_int8, "({U})a * ({U})a", "a * a", "complex_norm{f}(a)")
YOKE_FUNCTION(BINARY, make_complex, complex, as_real, as_real, "make_{T}2(a, b)", refused)

// Rounding. A tie goes to the even neighbour.
YOKE_FUNCTION(UNARY, floor, same, "a", "a", "floor(a)", refused)
YOKE_FUNCTION(UNARY, ceil, same, "a", "a", "ceil(a)", refused)
YOKE_FUNCTION(UNARY, trunc, same, "a", "a", "trunc(a)", refused)
YOKE_FUNCTION(UNARY, round, same, as_real, "a", "rint(a)", "make_{T}(rint(a.x), rint(a.y))")
YOKE_FUNCTION(BINARY, nextafter, same, as_real, as_real, "{bits} == 16 ? next_float16(a, b) : nextafter(a, b)", refused)

// Exponentials.
YOKE_FUNCTION(UNARY, exp, same, as_real, as_real, "exp(a)", "complex_exp{f}(a)")
YOKE_FUNCTION(UNARY, expm1, same, as_real, as_real, "expm1(a)", "complex_expm1{f}(a)")
YOKE_FUNCTION(UNARY, log, same, as_real, as_real, "log(a)", "complex_log{f}(a)")
YOKE_FUNCTION(UNARY, log1p, same, as_real, as_real, "log1p(a)", "complex_log1p{f}(a)")
YOKE_FUNCTION(UNARY, log2, same, as_real, as_real, "log2(a)", "complex_scale{f}(complex_log{f}(a), 1.44269504088896340736{f})")
YOKE_FUNCTION(UNARY, log10, same, as_real, as_real, "log10(a)", "complex_scale{f}(complex_log{f}(a), 0.43429448190325182765{f})")
YOKE_FUNCTION(BINARY, logaddexp, same, as_real, as_real, "(a > b ? a : b) + log1p(a == b ? 1 : exp(-fabs(a - b)))", refused)

// Trigonometry. A complex function is its hyperbolic kin, turned by a right angle.
YOKE_FUNCTION(UNARY, sin, same, as_real, as_real, "sine{f}(a)", "over_i{f}(complex_sinh{f}(times_i{f}(a)))")
YOKE_FUNCTION(UNARY, cos, same, as_real, as_real, "cosine{f}(a)", "complex_cosh{f}(times_i{f}(a))")
YOKE_FUNCTION(UNARY, tan, same, as_real, as_real, "tan(a)", "over_i{f}(complex_tanh{f}(times_i{f}(a)))")
YOKE_FUNCTION(UNARY, asin, same, as_real, as_real, "asin(a)", "complex_asin{f}(a)")
YOKE_FUNCTION(UNARY, acos, same, as_real, as_real, "acos(a)", "complex_acos{f}(a)")
YOKE_FUNCTION(UNARY, atan, same, as_real, as_real, "atan(a)", "over_i{f}(complex_atanh{f}(times_i{f}(a)))")
YOKE_FUNCTION(BINARY, atan2, same, as_real, as_real, "atan2(a, b)", refused)
YOKE_FUNCTION(UNARY, sinh, same, as_real, as_real, "sinh(a)", "complex_sinh{f}(a)")
YOKE_FUNCTION(UNARY, cosh, same, as_real, as_real, "cosh(a)", "complex_cosh{f}(a)")
YOKE_FUNCTION(UNARY, tanh, same, as_real, as_real, "tanh(a)", "complex_tanh{f}(a)")
YOKE_FUNCTION(UNARY, asinh, same, as_real, as_real, "asinh(a)", "over_i{f}(complex_asin{f}(times_i{f}(a)))")
YOKE_FUNCTION(UNARY, acosh, same, as_real, as_real, "acosh(a)", "complex_acosh{f}(a)")
YOKE_FUNCTION(UNARY, atanh, same, as_real, as_real, "atanh(a)", "complex_atanh{f}(a)")

// Comparisons. Complex numbers are ordered by their real parts first.
YOKE_OPERATOR(BINARY, equal, ==, boolean, "a == b", "a == b", "a == b", "a.x == b.x && a.y == b.y")
YOKE_OPERATOR(BINARY, not_equal, !=, boolean, "a != b", "a != b", "a != b", "a.x != b.x || a.y != b.y")
YOKE_OPERATOR(BINARY, less, <, boolean, "a < b", "a < b", "a < b", "ORDERED(a, <, b)")
YOKE_OPERATOR(BINARY, less_equal, <=, boolean, "a <= b", "a <= b", "a <= b", "ORDERED(a, <=, b)")
YOKE_OPERATOR(BINARY, greater, >, boolean, "a > b", "a > b", "a > b", "ORDERED(b, <, a)")
YOKE_OPERATOR(BINARY, greater_equal, >=, boolean, "a >= b", "a >= b", "a >= b", "ORDERED(b, <=, a)")
YOKE_FUNCTION(BINARY, minimum, same, "a && b", "a < b ? a : b", "a < b || a != a ? a : b", "HAS_NAN(a) || ORDERED(a, <=, b) ? a : b")
YOKE_FUNCTION(BINARY, maximum, same, "a || b", "a > b ? a : b", "a > b || a != a ? a : b", "HAS_NAN(a) || ORDERED(b, <=, a) ? a : b")
YOKE_FUNCTION(HIDDEN, fmin, same, "a && b", "a < b ? a : b", "a < b || b != b ? a : b", "HAS_NAN(b) || ORDERED(a, <=, b) ? a : b")
YOKE_FUNCTION(HIDDEN, fmax, same, "a || b", "a > b ? a : b", "a > b || b != b ? a : b", "HAS_NAN(b) || ORDERED(b, <=, a) ? a : b")
YOKE_FUNCTION(UNARY, isnan, boolean, "0", "0", "a != a", "HAS_NAN(a)")
YOKE_FUNCTION(UNARY, isinf, boolean, "0", "0", "isinf(a) != 0", "isinf(a.x) || isinf(a.y)")
YOKE_FUNCTION(UNARY, isfinite, boolean, "1", "1", "isfinite(a) != 0", "isfinite(a.x) && isfinite(a.y)")

// Bits and logic. A shift by a negative count, or by the width or more, moves every bit out.
YOKE_OPERATOR(BINARY, bitwise_and, &, same, "a & b", "a & b", refused, refused)
YOKE_OPERATOR(BINARY, bitwise_or, |, same, "a | b", "a | b", refused, refused)
YOKE_OPERATOR(BINARY, bitwise_xor, ^, same, "a ^ b", "a ^ b", refused, refused)
YOKE_OPERATOR(UNARY, invert, ~, same, "!a", "~a", refused, refused)
YOKE_OPERATOR(BINARY, left_shift, <<, same, as_int8, "({U})b < {bits} ? ({U})a << b : 0", refused, refused)
YOKE_OPERATOR(BINARY, right_shift, >>, same, as_int8, "({U})b < {bits} ? a >> b : a < 0 ? ({T})-1 : 0", refused, refused)
YOKE_OPERATOR(BINARY, logical_and, &&, same, "a && b", as_bool, as_bool, as_bool)
YOKE_OPERATOR(BINARY, logical_or, ||, same, "a || b", as_bool, as_bool, as_bool)
YOKE_OPERATOR(UNARY, logical_not, !, same, "!a", as_bool, as_bool, as_bool)
YOKE_FUNCTION(BINARY, logical_xor, same, "a != b", as_bool, as_bool, as_bool)
