// Each function of the dialect gives the type and the value that C++ does, whatever the backend.
#include "conformance/compiling.hpp"
#include "conformance/sources.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace {

/// What `integer_functions_source` should write.
struct IntegerNotes {
    std::int64_t x;
    std::int64_t y;
    std::vector<std::int64_t> notes{};

    template <typename T>
    void note(T value) {
        const int kind = std::is_floating_point_v<T> ? 3 : int{std::is_signed_v<decltype(+value)>};
        notes.insert(notes.end(), {static_cast<std::int64_t>(value), sizeof(T), kind});
    }

    template <typename A, typename B>
    void note_pair() {
        using Common = decltype(A{} + B{});
        const auto a = static_cast<Common>(static_cast<A>(x));
        const auto b = static_cast<Common>(static_cast<B>(y));
        note(std::min(a, b));
        note(std::max(a, b));
    }

    template <typename T>
    void note_type() {
        __extension__ using Wide = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
        const auto a = static_cast<T>(x);
        const auto bits = static_cast<std::make_unsigned_t<T>>(x);
        note(std::cmp_less(a, 0) ? -a : +a);
        note(static_cast<T>(std::popcount(bits)));
        note(static_cast<T>(std::countl_zero(bits)));
        note(static_cast<T>(Wide{a} * Wide{static_cast<T>(y)} >> (8 * sizeof(T))));
        note(+a);
        [this]<typename... Others>(Others...) { (this->note_pair<T, Others>(), ...); }(std::int8_t{}, std::uint16_t{},
                                                                                       0, 0U, 0L, 0UL);
    }

    void note_all() {
        [this]<typename... Types>(Types...) { (this->note_type<Types>(), ...); }(
            std::int8_t{}, std::uint8_t{}, std::int16_t{}, std::uint16_t{}, 0, 0U, 0L, 0UL, 0L, 0UL);
        x %= 1000;
        y %= 1000;
        note_pair<float, float>();
        note_pair<float, int>();
        note_pair<std::int64_t, float>();
        [this](auto... values) { (this->note(values), ...); }(1, int{x != 0}, 1, -1L, 1UL, INT64_MIN, UINT32_MAX, 0UL,
                                                              1UL, 0UL, 0U);
    }
};

struct RealFunctions : OnDevice {
    static constexpr std::size_t functions = 26;
    static constexpr std::size_t exact_functions = 14;

    template <typename R>
    static std::array<R, functions> expected(R x, R y) {
        const long double p = x;
        const long double q = y;
        const auto rounded = [](long double exact) { return static_cast<R>(exact); };
        // clang-format off
        return {x / y, std::sqrt(x), std::fabs(x), std::floor(x), std::ceil(x), std::trunc(x), std::rint(x),
                std::fmod(x, y), std::fmin(x, y), std::fmax(x, y), std::fmin(x, y), std::fmax(x, y), std::fma(x, y, x),
                std::copysign(x, y), rounded(1 / std::sqrt(p)), rounded(std::exp(p)), rounded(std::exp2(p)),
                rounded(std::log(p)), rounded(std::log2(p)), rounded(std::sin(p)), rounded(std::cos(p)),
                rounded(std::tan(p)), rounded(std::atan2(p, q)), rounded(std::tanh(p)), rounded(std::pow(p, q)),
                rounded(std::hypot(p, q))};
        // clang-format on
    }

    template <typename R>
    void check(const char* type) {
        using Limits = std::numeric_limits<R>;
        std::vector<R> xs = random.values<R>(1001);
        std::vector<R> ys = random.values<R>(1001);
        for (R& x : xs) x = std::ldexp(x, random.between(-6, 6));
        for (R& y : ys) y = std::ldexp(y, random.between(-3, 3));
        const std::vector<R> edges{0, 1, -2, 2.5, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()};
        for (const R x : edges) {
            xs.insert(xs.end(), edges.size(), x);
            ys.insert(ys.end(), edges.begin(), edges.end());
        }
        const auto out = poisoned<R>(functions * xs.size());
        const yoke::Program program = context.compile(test::real_functions_source, {.defines = {{"REAL", type}}});
        queue.launch(program.kernel("real_functions"), {{xs.size()}, {1}}, out, upload(xs), upload(ys));
        const std::vector<R> got = download(out);

        std::vector<std::string> wrong;
        for (std::size_t i = 0; i != got.size() && wrong.size() != 10; ++i) {
            const std::size_t function = i % functions;
            const R x = xs[i / functions];
            const R y = ys[i / functions];
            const R right = expected(x, y).at(function);
            const R slack = function < exact_functions || !std::isfinite(right)
                                ? 0
                                : 16 * (Limits::epsilon() * std::abs(right) + Limits::denorm_min());
            if (got[i] == right || std::abs(got[i] - right) <= slack || (std::isnan(got[i]) && std::isnan(right)))
                continue;
            wrong.push_back("function " + std::to_string(function) + " of " + std::to_string(x) + " and " +
                            std::to_string(y) + " is " + std::to_string(got[i]));
        }
        CHECK(wrong == std::vector<std::string>{});
    }
};

}  // namespace

DEVICE_TEST("integer functions have one type and one value, for every type and pair of types") {
    const yoke::Kernel kernel = context.compile(test::integer_functions_source).kernel("integer_functions");
    std::vector<std::int64_t> values = random.values<std::int64_t>(12);
    values.insert(values.end(), {0, 1, -1, 0x80, 0x8000, INT32_MAX, INT64_MAX, -INT64_MAX});
    for (const std::int64_t x : values) {
        IntegerNotes expected{x, random.pick(values)};
        CAPTURE(x, expected.y);
        const auto out = poisoned<std::int64_t>(1000);
        queue.launch(kernel, {{1}, {1}}, out, x, expected.y);
        expected.note_all();
        expected.notes.resize(1000, -12345);
        CHECK(std::ranges::mismatch(download(out), expected.notes).in2 - expected.notes.begin() == 1000);
    }
}

TEST_CASE_METHOD(RealFunctions, "float functions are exact, or within 16 units in the last place") {
    check<float>("float");
}

TEST_CASE_METHOD(RealFunctions, "double functions are exact, or within 16 units in the last place", "[float64]") {
    check<double>("double");
}

TEST_CASE_METHOD(Compiling, "long, long long and int64_t are one type", "[simulated]") {
    CHECK(value_of("DEVICE_FN long first(long* p) { return *p; }\n"
                   "DEVICE_FN long f(void) { int64_t x = 5; return first(&x); }\n#define VALUE f()") == 5);
    CHECK(value_of("typedef struct { char c; long  /* of 64 bits */\n long x; } S;\n"
                   "#define VALUE sizeof(S) + offsetof(S, x) + (~0ULL >> 62) + sizeof(\"long long\")") == 37);
    const auto out = poisoned<std::int64_t>(2);
    const char* const source = "KERNEL void f(GLOBAL WIDE* out, long long x) { out[1] = out[0] = x; }";
    queue.launch(context.compile(source, {.flags = {"-DWIDE=int64_t"}}).kernel("f"), {{1}, {1}}, out, INT64_MIN);
    CHECK(download(out) == std::vector{INT64_MIN, INT64_MIN});
}

TEST_CASE_METHOD(Compiling, "a source may name its functions as one backend names a built-in", "[simulated]") {
    CHECK(value_of("DEVICE_FN float mix(float a, float b, float t) { return a + b + t; }\n"
                   "DEVICE_FN int step(int x) { return x + 1; }\n#define VALUE mix(1.0f, 2.0f, 4.0f) + step(9)") == 17);
}

TEST_CASE_METHOD(Compiling, "OpenCL still takes vectors for abs, min and max", "[opencl]") {
    CHECK(value_of("#define VALUE max(make_float2(1, 5), 2.0f).x + abs(make_int4(0, -30, 0, 0)).y") == 32);
}

TEST_CASE_METHOD(Compiling, "CUDA still takes its own 64-bit functions", "[cuda]") {
    CHECK(value_of(
              "DEVICE_FN int f() { __shared__ uint64_t x; x = 3; atomicAdd(&x, 4); return x; }\n#define VALUE f()") ==
          7);
}

DEVICE_TEST("a global fence orders writes between work-groups") {
    constexpr unsigned groups = 4099;
    const yoke::Kernel kernel = context.compile(test::fence_source).kernel("last_adds_up");
    const auto parts = poisoned<unsigned>(groups);
    const auto finished = upload(std::vector{0U});
    const auto total = poisoned<unsigned>(1);
    for (const unsigned seed : random.values<unsigned>(20)) {
        queue.launch(kernel, {{groups}, {1}}, parts, finished, total, seed);
        CHECK(download(total)[0] == groups * seed + groups * (groups - 1) / 2);
    }
}
