// The dialect's real functions.
#include "selftest/parts.hpp"

#include <cmath>
#include <limits>
#include <numbers>

namespace yoke::tool::selftest {
namespace {

using Exact = long double;

enum class Bound : std::uint8_t {
    exact,
    relative,  // 16 units in the last place.
    absolute,  // The same, of the result or of 1, whichever is greater.
    fast,      // 2^-10 of the result or of 1, for finite results.
};

template <typename R>
struct RealFunction {
    const char* expression;
    Bound bound;
    Exact (*expected)(R x, R y);
};

Exact sine_of_half_turns(Exact x) {
    const Exact whole = std::rint(x);
    return std::sin(std::numbers::pi_v<Exact> * (x - whole)) * (std::fmod(whole, 2) == 0 ? 1 : -1);
}

// `x` and `y` are as in the kernel, and `p` and `q` are the same in extended precision.
#define HOST(bound, expression, ...)                       \
    RealFunction<R> {                                      \
        #expression, Bound::bound, [](R x, R y) -> Exact { \
            [[maybe_unused]] const Exact p = x, q = y;     \
            return __VA_ARGS__;                            \
        }                                                  \
    }
#define EXACT(call) HOST(exact, call, std::call)
#define NEAR(function) HOST(relative, function(x), std::function(p))

template <typename R>
std::vector<RealFunction<R>> accurate_functions() {
    // clang-format off
    return {EXACT(fabs(x)), EXACT(floor(x)), EXACT(ceil(x)), EXACT(trunc(x)), EXACT(rint(x)), EXACT(nearbyint(x)),
            EXACT(round(x)), EXACT(fmod(x, y)), EXACT(remainder(x, y)), EXACT(fmin(x, y)), EXACT(fmax(x, y)),
            EXACT(fdim(x, y)), EXACT(fma(x, y, x)), EXACT(copysign(x, y)), EXACT(nextafter(x, y)), EXACT(logb(x)),
            EXACT(ldexp(x, 3)), EXACT(scalbn(x, -2)),
            NEAR(sqrt), NEAR(cbrt), NEAR(exp), NEAR(exp2), NEAR(expm1), NEAR(log), NEAR(log2), NEAR(log10), NEAR(log1p),
            NEAR(sin), NEAR(cos), NEAR(tan), NEAR(asin), NEAR(acos), NEAR(atan), NEAR(sinh), NEAR(cosh), NEAR(tanh),
            NEAR(asinh), NEAR(acosh), NEAR(atanh), NEAR(erf),
            HOST(relative, erfc(y), std::erfc(q)),
            HOST(relative, tgamma(fabs(y)), std::tgamma(std::abs(q))),
            HOST(absolute, lgamma(fabs(x)), std::lgamma(std::abs(p))),
            HOST(relative, x / y, p / q),
            HOST(relative, rsqrt(x), 1 / std::sqrt(p)),
            HOST(relative, exp10(y), std::pow(10, q)),
            HOST(relative, atan2(x, y), std::atan2(p, q)),
            HOST(relative, pow(x, y), std::pow(p, q)),
            HOST(relative, hypot(x, y), std::hypot(p, q)),
            HOST(relative, sinpi(x), sine_of_half_turns(p)),
            HOST(relative, cospi(x), sine_of_half_turns(0.5L - std::abs(p))),
            HOST(relative, sincos(x, &other), std::sin(p)),
            HOST(relative, other, std::cos(p)),
            HOST(exact, modf(x, &other), std::isinf(x) ? 0 : x - std::trunc(x)),
            HOST(exact, other, std::trunc(x)),
            HOST(exact, frexp(x, &exponent), std::isnormal(x) ? std::ldexp(x, -1 - std::ilogb(x)) : x),
            HOST(exact, (R)(isnormal(x) ? exponent - ilogb(x) : 2), std::isnormal(x) ? 1 : 2),
            HOST(exact, (R)(isnan(x) ? 2 : signbit(x)), std::isnan(x) ? 2 : std::signbit(x)),
            HOST(exact, (R)(isfinite(x) ? lrint(x) + 1000 * lround(x) : 0), std::isfinite(x) ? std::rint(p) + 1000 * std::round(p) : 0),
            HOST(exact, clamp(x, -1, (R)2.5f), std::isnan(x) ? -1 : std::clamp<R>(x, -1, 2.5))};
    // clang-format on
}

std::vector<RealFunction<float>> fast_functions() {
    using R = float;
    return {HOST(fast, fast_divide(x, y), p / q),        HOST(fast, fast_sqrt(x), std::sqrt(p)),
            HOST(fast, fast_rsqrt(x), 1 / std::sqrt(p)), HOST(fast, fast_exp(y), std::exp(q)),
            HOST(fast, fast_exp2(y), std::exp2(q)),      HOST(fast, fast_log(x), std::log(p)),
            HOST(fast, fast_log2(x), std::log2(p)),      HOST(fast, fast_sin(y), std::sin(q)),
            HOST(fast, fast_cos(y), std::cos(q))};
}

#undef NEAR
#undef EXACT
#undef HOST

template <typename R>
bool is_within(Bound bound, R got, Exact expected) {
    using Limits = std::numeric_limits<R>;
    const auto rounded = static_cast<R>(expected);
    if (got == rounded || (std::isnan(got) && std::isnan(rounded))) return true;
    if (!std::isfinite(rounded)) return bound == Bound::fast;
    const Exact scale = bound == Bound::relative ? std::abs(expected) : std::max<Exact>(std::abs(expected), 1);
    const Exact unit = bound == Bound::fast ? 0x1p-10L : (bound == Bound::exact ? 0 : 16 * Limits::epsilon());
    // A device may flush subnormal numbers.
    return std::abs(got - expected) <= unit * scale + Limits::min();
}

/// Pairs of `x`, up to about 100, and `y`, up to about 3. The first pairs are special values, if those are wanted.
template <typename R>
HostArray<R> arguments(bool with_special_values) {
    using Limits = std::numeric_limits<R>;
    const HostArray<R> pairs = random_values<R>({501, 2});
    for (int i = 0; i != pairs.shape()[0]; ++i) pairs(i, 0) = std::ldexp(pairs(i, 0), i % 12 - 6);
    const std::array<R, 8> special{0, 1, -2, 2.5, -0.5, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()};
    for (std::size_t i = 0; with_special_values && i != special.size() * special.size(); ++i) {
        pairs(i, 0) = special[i / special.size()];
        pairs(i, 1) = special[i % special.size()];
    }
    return pairs;
}

template <typename R>
void check_functions(const Trial& trial, const std::vector<RealFunction<R>>& functions, CompileOptions options) {
    std::string source = R"(
#include <yoke/device/assert.h>
#include <yoke/device/math.h>
#define NOTE(e) static_assert(sizeof(e) == sizeof(R), #e " has another type"); *out++ = e;
KERNEL void real_functions(GLOBAL const R* pairs, GLOBAL R* out, int count) {
    const R x = pairs[2 * get_global_id(0)], y = pairs[2 * get_global_id(0) + 1];
    R other;
    int exponent;
    out += count * get_global_id(0);
)";
    for (const RealFunction<R>& function : functions) source += fmt::format("NOTE({})\n", function.expression);
    options.defines.insert({"R", sizeof(R) == 4 ? "float" : "double"});
    options.sub_groups = false;
    const HostArray<R> pairs = arguments<R>(functions.front().bound != Bound::fast);
    const std::int64_t count = pairs.shape()[0];
    const auto out = trial.poisoned<R>({count, functions.size()});
    trial.queue().launch(trial.context().compile(source + "}", options).kernel("real_functions"), {{count}, {1}},
                         trial.upload(pairs), out, static_cast<int>(functions.size()));
    const HostArray<R> got = out.get(trial.queue());

    std::string wrong;
    for (std::size_t column = 0; column != functions.size(); ++column) {
        const auto& [expression, bound, expected] = functions[column];
        for (std::int64_t i = 0; i != count; ++i) {
            const R x = pairs(i, 0);
            const R y = pairs(i, 1);
            if (is_within(bound, got(i, column), expected(x, y))) continue;
            wrong += fmt::format("\n{} is {} and not {}, where x is {} and y is {}", expression, got(i, column),
                                 static_cast<R>(expected(x, y)), x, y);
            break;
        }
    }
    require(wrong.empty(), "{}", wrong);
}

}  // namespace

void check_reals(Trial& trial) {
    trial.check("float functions", [&] { check_functions(trial, accurate_functions<float>(), {.name = "selftest"}); });
    trial.check("double functions", [&] {
        trial.need_float64();
        check_functions(trial, accurate_functions<double>(), {.name = "selftest"});
    });
    trial.check_with_and_without_instructions(
        "fast functions", [&](const CompileOptions& options) { check_functions(trial, fast_functions(), options); });
}

}  // namespace yoke::tool::selftest
