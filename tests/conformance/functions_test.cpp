// Each element-wise function, a row each, against the host's long double and NumPy's types.
#include "conformance/numbers.hpp"

#include <sstream>

namespace {

using Exact = test::Number;
using Real = long double;
__extension__ using Whole = __int128;

// A reference gives this where the result is not specified.
const Exact untested{-987654321, 1};

Whole wrapping_product(Whole a, Whole b) {
    return static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b);
}

Whole floor_modulo(Whole a, Whole b) {
    return (a % b + b) % b;
}

Real real_floor_quotient(Real a, Real b) {
    if (b == 0) return a / b;
    if (std::isinf(a)) return NAN;
    return std::isinf(b) && a * b < 0 ? -1 : std::floor(a / b);
}

Real real_floor_modulo(Real a, Real b) {
    if (std::isinf(b) && std::isfinite(a)) return a * b < 0 ? b : std::copysign(a, b);
    const Real rest = a - real_floor_quotient(a, b) * b;
    return rest == 0 ? std::copysign(rest, b) : rest;
}

bool has_nan(Exact z) {
    return std::isnan(z.real()) || std::isnan(z.imag());
}

bool is_finite(Exact z) {
    return std::isfinite(z.real()) && std::isfinite(z.imag());
}

std::pair<Real, Real> in_order(Exact z) {
    return {z.real(), z.imag()};
}

struct FunctionRow {
    const char* text;
    yoke::Expression (*apply)(const yoke::Expression& a, const yoke::Expression& b);
    /// NumPy 2's result for bool, int8, uint32, float16, float32 and complex64, but float32 for the float16 that it
    /// gives to narrow integers. A dash is a refusal.
    const char* types;
    Whole (*of_integers)(Whole a, Whole b, int bits);
    Real (*of_reals)(Real a, Real b);
    Exact (*of_complexes)(Exact a, Exact b);
};

#define OPERANDS(T) [[maybe_unused]] T a, [[maybe_unused]] T b
#define FUNCTION(...) #__VA_ARGS__, [](OPERANDS(const yoke::Expression&)) { return __VA_ARGS__; }
#define INTEGER(...) [](OPERANDS(Whole), [[maybe_unused]] int bits) { return static_cast<Whole>(__VA_ARGS__); }
#define REAL(...) [](OPERANDS(Real)) { return static_cast<Real>(__VA_ARGS__); }
#define COMPLEX(...) [](OPERANDS(Exact)) { return static_cast<Exact>(__VA_ARGS__); }
#define FINITE(...) COMPLEX(is_finite(a) && is_finite(b) ? (__VA_ARGS__) : untested)

// clang-format off
const std::vector<FunctionRow> function_rows{
    {FUNCTION(a + b), "bool i8 u32 f16 f32 c64", INTEGER(a + b), REAL(a + b), COMPLEX(a + b)},
    {FUNCTION(a - b), "- i8 u32 f16 f32 c64", INTEGER(a - b), REAL(a - b), COMPLEX(a - b)},
    {FUNCTION(a * b), "bool i8 u32 f16 f32 c64", INTEGER(wrapping_product(a, b)), REAL(a * b), FINITE(a * b)},
    {FUNCTION(-a), "- i8 u32 f16 f32 c64", INTEGER(-a), REAL(-a), COMPLEX(-a)},
    {FUNCTION(+a), "- i8 u32 f16 f32 c64", INTEGER(a), REAL(a), COMPLEX(a)},
    {FUNCTION(divide(a, b)), "f64 f64 f64 f16 f32 c64", nullptr, REAL(a / b), FINITE(b == Exact{} ? untested : a / b)},
    {FUNCTION(floor_divide(a, b)), "i8 i8 u32 f16 f32 -", INTEGER(b == 0 ? 0 : (a - floor_modulo(a, b)) / b), REAL(real_floor_quotient(a, b)), nullptr},
    {FUNCTION(remainder(a, b)), "i8 i8 u32 f16 f32 -", INTEGER(b == 0 ? 0 : floor_modulo(a, b)), REAL(real_floor_modulo(a, b)), nullptr},
    {FUNCTION(reciprocal(a)), "i8 i8 u32 f16 f32 c64", INTEGER(a == 0 ? 0 : 1 / a), REAL(1 / a), FINITE(a == Exact{} ? untested : 1.0L / a)},
    {FUNCTION(square(a)), "i8 i8 u32 f16 f32 c64", INTEGER(wrapping_product(a, a)), REAL(a * a), FINITE(a * a)},
    {FUNCTION(hypot(a, b)), "f32 f32 f64 f16 f32 -", nullptr, REAL(std::hypot(a, b)), nullptr},
    {FUNCTION(sign(a)), "- i8 u32 f16 f32 c64", INTEGER((a > 0) - (a < 0)), REAL(a == 0 ? 0 : std::isnan(a) ? a : std::copysign(1.0L, a)), FINITE(a == Exact{} ? a : a / std::abs(a))},
    {FUNCTION(signbit(a)), "bool bool bool bool bool -", INTEGER(a < 0), REAL(std::signbit(a)), nullptr},
    {FUNCTION(copysign(a, b)), "f32 f32 f64 f16 f32 -", nullptr, REAL(std::copysign(a, b)), nullptr},
    {FUNCTION(real(a)), "bool i8 u32 f16 f32 f32", INTEGER(a), REAL(a), COMPLEX(a.real())},
    {FUNCTION(imag(a)), "bool i8 u32 f16 f32 f32", INTEGER(0), REAL(0), COMPLEX(a.imag())},
    {FUNCTION(angle(a)), "f64 f32 f64 f16 f32 f32", nullptr, REAL(std::atan2(0.0L, a)), COMPLEX(std::arg(a))},
    {FUNCTION(norm(a)), "i8 i8 u32 f16 f32 f32", INTEGER(wrapping_product(a, a)), REAL(a * a), FINITE(std::norm(a))},
    {FUNCTION(angle(make_complex(b, a))), "f32 f32 f64 f32 f32 -", nullptr, REAL(std::atan2(a, b)), nullptr},
    {FUNCTION(floor(a)), "bool i8 u32 f16 f32 -", INTEGER(a), REAL(std::floor(a)), nullptr},
    {FUNCTION(ceil(a)), "bool i8 u32 f16 f32 -", INTEGER(a), REAL(std::ceil(a)), nullptr},
    {FUNCTION(trunc(a)), "bool i8 u32 f16 f32 -", INTEGER(a), REAL(std::trunc(a)), nullptr},
    {FUNCTION(round(a)), "f32 i8 u32 f16 f32 c64", INTEGER(a), REAL(std::rint(a)), COMPLEX(Exact(std::rint(a.real()), std::rint(a.imag())))},
    {FUNCTION(expm1(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::expm1(a)), FINITE(std::exp(a) - 1.0L)},
    {FUNCTION(log1p(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::log1p(a)), COMPLEX(std::log(1.0L + a))},
    {FUNCTION(log2(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::log2(a)), COMPLEX(std::log(a) / std::log(2.0L))},
    {FUNCTION(logaddexp(a, b)), "f32 f32 f64 f16 f32 -", nullptr, REAL(std::log(std::exp(a) + std::exp(b))), nullptr},
    {FUNCTION(atan2(a, b)), "f32 f32 f64 f16 f32 -", nullptr, REAL(std::atan2(a, b)), nullptr},
    {FUNCTION(exp(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::exp(a)), COMPLEX(std::exp(a))},
    {FUNCTION(log(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::log(a)), COMPLEX(std::log(a))},
    {FUNCTION(log10(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::log10(a)), COMPLEX(std::log10(a))},
    {FUNCTION(sin(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::sin(a)), COMPLEX(std::sin(a))},
    {FUNCTION(cos(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::cos(a)), COMPLEX(std::cos(a))},
    {FUNCTION(tan(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::tan(a)), COMPLEX(std::tan(a))},
    {FUNCTION(asin(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::asin(a)), COMPLEX(std::asin(a))},
    {FUNCTION(acos(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::acos(a)), COMPLEX(std::acos(a))},
    {FUNCTION(atan(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::atan(a)), COMPLEX(std::atan(a))},
    {FUNCTION(sinh(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::sinh(a)), COMPLEX(std::sinh(a))},
    {FUNCTION(cosh(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::cosh(a)), COMPLEX(std::cosh(a))},
    {FUNCTION(tanh(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::tanh(a)), COMPLEX(std::tanh(a))},
    {FUNCTION(asinh(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::asinh(a)), COMPLEX(std::asinh(a))},
    {FUNCTION(acosh(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::acosh(a)), COMPLEX(std::acosh(a))},
    {FUNCTION(atanh(a)), "f32 f32 f64 f16 f32 c64", nullptr, REAL(std::atanh(a)), COMPLEX(std::atanh(a))},
    {FUNCTION(a == b), "bool bool bool bool bool bool", INTEGER(a == b), REAL(a == b), COMPLEX(a == b)},
    {FUNCTION(a != b), "bool bool bool bool bool bool", INTEGER(a != b), REAL(a != b), COMPLEX(a != b)},
    {FUNCTION(a < b), "bool bool bool bool bool bool", INTEGER(a < b), REAL(a < b), COMPLEX(in_order(a) < in_order(b) && !has_nan(a) && !has_nan(b))},
    {FUNCTION(a <= b), "bool bool bool bool bool bool", INTEGER(a <= b), REAL(a <= b), COMPLEX(in_order(a) <= in_order(b) && !has_nan(a) && !has_nan(b))},
    {FUNCTION(a > b), "bool bool bool bool bool bool", INTEGER(a > b), REAL(a > b), COMPLEX(in_order(a) > in_order(b) && !has_nan(a) && !has_nan(b))},
    {FUNCTION(a >= b), "bool bool bool bool bool bool", INTEGER(a >= b), REAL(a >= b), COMPLEX(in_order(a) >= in_order(b) && !has_nan(a) && !has_nan(b))},
    {FUNCTION(minimum(a, b)), "bool i8 u32 f16 f32 c64", INTEGER(std::min(a, b)), REAL(std::isunordered(a, b) ? a + b : std::min(a, b)), COMPLEX(has_nan(a) ? a : has_nan(b) ? b : in_order(a) < in_order(b) ? a : b)},
    {FUNCTION(maximum(a, b)), "bool i8 u32 f16 f32 c64", INTEGER(std::max(a, b)), REAL(std::isunordered(a, b) ? a + b : std::max(a, b)), COMPLEX(has_nan(a) ? a : has_nan(b) ? b : in_order(a) > in_order(b) ? a : b)},
    {FUNCTION(isnan(a)), "bool bool bool bool bool bool", INTEGER(0), REAL(std::isnan(a)), COMPLEX(has_nan(a))},
    {FUNCTION(isinf(a)), "bool bool bool bool bool bool", INTEGER(0), REAL(std::isinf(a)), COMPLEX(std::isinf(a.real()) || std::isinf(a.imag()))},
    {FUNCTION(isfinite(a)), "bool bool bool bool bool bool", INTEGER(1), REAL(std::isfinite(a)), COMPLEX(is_finite(a))},
    {FUNCTION(a & b), "bool i8 u32 - - -", INTEGER(a & b), nullptr, nullptr},
    {FUNCTION(a | b), "bool i8 u32 - - -", INTEGER(a | b), nullptr, nullptr},
    {FUNCTION(a ^ b), "bool i8 u32 - - -", INTEGER(a ^ b), nullptr, nullptr},
    {FUNCTION(~a), "bool i8 u32 - - -", INTEGER(bits == 1 ? !a : ~a), nullptr, nullptr},
    {FUNCTION(a << b), "i8 i8 u32 - - -", INTEGER(b < 0 || b >= bits ? 0 : wrapping_product(a, Whole{1} << b)), nullptr, nullptr},
    {FUNCTION(a >> b), "i8 i8 u32 - - -", INTEGER(a >> (b < 0 || b >= bits ? 64 : b)), nullptr, nullptr},
    {FUNCTION(a && b), "bool bool bool bool bool bool", INTEGER(a != 0 && b != 0), REAL(a != 0 && b != 0), COMPLEX(a != Exact{} && b != Exact{})},
    {FUNCTION(a || b), "bool bool bool bool bool bool", INTEGER(a != 0 || b != 0), REAL(a != 0 || b != 0), COMPLEX(a != Exact{} || b != Exact{})},
    {FUNCTION(!a), "bool bool bool bool bool bool", INTEGER(a == 0), REAL(a == 0), COMPLEX(a == Exact{})},
    {FUNCTION(logical_xor(a, b)), "bool bool bool bool bool bool", INTEGER((a != 0) != (b != 0)), REAL((a != 0) != (b != 0)), COMPLEX((a != Exact{}) != (b != Exact{}))},
    {FUNCTION(where(a > b, a - b, 2)), "- i8 u32 f16 f32 c64", INTEGER(a > b ? a - b : 2), REAL(a > b ? a - b : 2), nullptr},
    {FUNCTION(clip(a, b, 3)), "i64 i8 u32 f16 f32 c64", INTEGER(std::min<Whole>(std::max(a, b), 3)), REAL(std::isunordered(a, b) ? a + b : std::min(std::max(a, b), 3.0L)), nullptr},
};
// clang-format on

/// The low bits of an integer, as a value of this type.
Real wrapped_to(yoke::DType type, Whole value) {
    if (type == yoke::dtype<bool>) return value != 0 ? 1 : 0;
    const Whole period = Whole{1} << 8 * type.size;
    const Whole least = type.kind == yoke::DType::Kind::signed_integer ? -period / 2 : 0;
    return static_cast<Real>(floor_modulo(value - least, period) + least);
}

/// Within some units in the last place of the larger part. A real zero must have the right sign.
template <typename Part>
bool is_within(Exact got, Exact exact, Real units, bool complex) {
    const Real epsilon = sizeof(Part) == 2 ? 0x1p-10L / units : sizeof(Part) == 4 ? 0x1p-23L : 0x1p-52L;
    const auto size = [](Real part) { return std::isfinite(part) ? std::abs(part) : 0; };
    const Real slack = units * epsilon * std::max({size(exact.real()), size(exact.imag()), 0x1p-14L});
    const auto part_is_within = [&](Real part, Real wanted) {
        const Real rounded = static_cast<Part>(wanted);
        if (std::isnan(wanted)) return std::isnan(part);
        if (wanted == 0 && !complex) return part == 0 && std::signbit(part) == std::signbit(wanted);
        // Beside a NaN, C leaves the sign of an infinity open.
        if (std::isinf(rounded)) return has_nan(exact) ? std::isinf(part) : part == rounded;
        return std::abs(part - wanted) <= slack;
    };
    return part_is_within(got.real(), exact.real()) && part_is_within(got.imag(), exact.imag());
}

struct Applying : OnDevice {
    /// Each value against each. A statement computes many functions, one for each row of its result, as every kernel
    /// takes a CPU a second to compile. `is_right(row, a, b, result)` judges them.
    template <typename T, typename Total, typename IsRight>
    void check_rows(const std::vector<T>& values, const std::vector<const FunctionRow*>& rows,
                    const IsRight& is_right) {
        constexpr std::size_t most_rows = 20;
        const yoke::Array all = yoke::eval<Total>(queue, upload(values));
        const yoke::Array b = std::is_same_v<Total, bool> ? all : upload(values);
        const yoke::Array a = b.view(yoke::all, yoke::new_axis);
        const std::vector<Exact> numbers = test::numbers_in(queue, b);
        for (std::size_t first = 0; first < rows.size(); first += most_rows) {
            const std::span some = std::span{rows}.subspan(first, std::min(most_rows, rows.size() - first));
            const yoke::Expression which = yoke::expand_dims(yoke::expand_dims(yoke::arange(some.size()), 1), 1);
            yoke::Expression value = yoke::cast<Total>(0);
            for (std::size_t i = 0; i != some.size(); ++i)
                value = where(which == i, yoke::cast<Total>(some[i]->apply(a, b)), value);
            const yoke::Array dest{context, yoke::dtype<Total>, {some.size(), values.size(), values.size()}};
            test::randomise(*this, dest);
            yoke::on(queue, dest) = value;
            const std::vector<Exact> got = test::numbers_in(queue, dest);
            std::map<std::string, std::string> faults;
            for (std::size_t i = 0; i != got.size(); ++i) {
                const FunctionRow& row = *some[i / values.size() / values.size()];
                const Exact x = numbers[i / values.size() % values.size()];
                const Exact y = numbers[i % values.size()];
                if (is_right(row, x, y, got[i])) continue;
                faults[row.text] = (std::ostringstream{} << "of " << x << " and " << y << " is " << got[i]).str();
            }
            for (const auto& [text, fault] : faults) FAIL_CHECK(b.dtype().name() << ": " << text << " " << fault);
            CHECK(faults.empty());
        }
    }

    static std::vector<const FunctionRow*> rows_where(const auto& wanted) {
        std::vector<const FunctionRow*> rows;
        for (const FunctionRow& row : function_rows) {
            if (wanted(row)) rows.push_back(&row);
        }
        return rows;
    }

    template <typename T>
    void check_integers() {
        using Limits = std::numeric_limits<T>;
        constexpr int bits = 8 * sizeof(T);
        std::vector<T> values = random.values<T>(6);
        values.insert(values.end(), {0, 1, 2, 7, bits - 1, bits, static_cast<T>(-1), static_cast<T>(-3), Limits::min(),
                                     Limits::max()});
        check_rows<T, T>(values, rows_where([](const FunctionRow& row) { return row.of_integers != nullptr; }),
                         [](const FunctionRow& row, Exact a, Exact b, Exact got) {
                             return got ==
                                    wrapped_to(yoke::dtype<T>, row.of_integers(static_cast<Whole>(a.real()),
                                                                               static_cast<Whole>(b.real()), bits));
                         });
    }

    void check_booleans() {
        const auto stays_boolean = [](const FunctionRow& row) {
            return row.of_integers != nullptr && std::string_view{row.types}.starts_with("bool");
        };
        check_rows<std::uint8_t, bool>(
            {0, 1}, rows_where(stays_boolean), [](const FunctionRow& row, Exact a, Exact b, Exact got) {
                return got == wrapped_to(yoke::dtype<bool>, row.of_integers(a != Exact{}, b != Exact{}, 1));
            });
    }

    template <typename T>
    void check_reals() {
        std::vector<T> values;
        for (const float value : random.values<float>(6)) values.emplace_back(4 * value);
        for (const float value :
             {0.0F, -0.0F, 0.5F, -0.001F, 1.0F, -1.0F, 2.5F, -3.0F, 40.0F, INFINITY, -INFINITY, NAN})
            values.emplace_back(value);
        check_rows<T, T>(values, rows_where([](const FunctionRow& row) { return row.of_reals != nullptr; }),
                         [](const FunctionRow& row, Exact a, Exact b, Exact got) {
                             const Real exact = row.of_reals(a.real(), b.real());
                             const std::string_view text = row.text;
                             // NumPy too leaves open which of two zeros is chosen.
                             if (text.find("imum") != text.npos || text.starts_with("clip"))
                                 return test::is_near(got, exact, 0);
                             // This one adds, so its error goes by the size of its operands.
                             if (text.starts_with("logaddexp")) return is_within<T>(got + 8.0L, exact + 8, 16, false);
                             return is_within<T>(got, exact, 16, false);
                         });
    }

    template <typename R>
    void check_complexes() {
        constexpr R inf = std::numeric_limits<R>::infinity();
        std::vector<std::complex<R>> values{{R{0.001F}, R{-0.002F}}, {50, 1}, {-1, 50}, {-89, 1}};
        for (int i = 0; i != 8; ++i) values.emplace_back(3 * random.values<R>(1)[0], 3 * random.values<R>(1)[0]);
        for (const R x : std::vector<R>{0, -R{0}, 1, -2, inf, -inf, NAN}) {
            for (const R y : std::vector<R>{0, -R{0}, -1, 2, inf, NAN}) values.emplace_back(x, y);
        }
        check_rows<std::complex<R>, std::complex<R>>(
            values, rows_where([](const FunctionRow& row) { return row.of_complexes != nullptr; }),
            [](const FunctionRow& row, Exact a, Exact b, Exact got) {
                const Exact exact = row.of_complexes(a, b);
                return exact == untested || is_within<R>(got, exact, 64, true);
            });
    }
};

}  // namespace

TEST_CASE("each function has NumPy's types", "[functions]") {
    for (const FunctionRow& row : function_rows) {
        std::istringstream expected{row.types};
        for (const char* type : {"bool", "i8", "u32", "f16", "f32", "c64"}) {
            const yoke::Array operand{yoke::DType::parse(type), {2}};
            std::string result;
            expected >> result;
            CAPTURE(row.text, type);
            if (result == "-") {
                CHECK_FAILS(InvalidArgument, "does not take " + operand.dtype().name(), row.apply(operand, operand));
            } else {
                CHECK(row.apply(operand, operand).dtype().name() == yoke::DType::parse(result).name());
            }
        }
    }
}

TEST_CASE_METHOD(Applying, "each function is exact on booleans and integers", "[functions][widened-comparison]") {
    check_booleans();
    check_integers<std::int8_t>();
    check_integers<std::uint32_t>();
    check_integers<std::int64_t>();
    if (info.kind == yoke::DeviceKind::cpu) return;
    check_integers<std::uint8_t>();
    check_integers<std::int32_t>();
    check_integers<std::uint64_t>();
}

TEST_CASE_METHOD(Applying, "each function is right in half and single precision", "[functions][deep-kernels]") {
    check_reals<yoke::Float16>();
    check_reals<float>();
    check_complexes<float>();
}

TEST_CASE_METHOD(Applying, "each function is right in double precision", "[functions][float64]") {
    check_reals<double>();
    check_complexes<double>();
}
