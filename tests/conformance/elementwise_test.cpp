// The values that element-wise statements compute.
#include "conformance/fixture.hpp"

#include <cmath>
#include <complex>
#include <limits>

namespace {

using Exact = std::complex<long double>;

template <typename T>
constexpr T infinity = std::numeric_limits<T>::infinity();

/// Each value against each: ordinary ones, and those at the type's edges.
template <typename T>
std::pair<std::vector<T>, std::vector<T>> all_pairs(const std::vector<T>& values) {
    std::pair<std::vector<T>, std::vector<T>> pairs;
    for (const T& a : values) {
        pairs.first.insert(pairs.first.end(), values.size(), a);
        pairs.second.insert(pairs.second.end(), values.begin(), values.end());
    }
    return pairs;
}

/// Within some units in the last place of the larger part, once the exact value is rounded to `R`.
template <typename R>
bool is_close(std::complex<R> got, Exact exact, int units = 8) {
    using Limits = std::numeric_limits<R>;
    const std::complex<R> rounded{static_cast<R>(exact.real()), static_cast<R>(exact.imag())};
    const long double slack = units * (Limits::epsilon() * std::abs(exact) + Limits::denorm_min());
    const auto part_is_close = [&](R part, R expected) {
        return std::isfinite(expected) ? part == expected || std::abs(part - expected) <= slack
                                       : part == expected || (std::isnan(part) && std::isnan(expected));
    };
    return part_is_close(got.real(), rounded.real()) && part_is_close(got.imag(), rounded.imag());
}

struct Computing : OnDevice {
    template <typename T>
    std::vector<T> computed(const yoke::Expression& value) {
        const yoke::DeviceArray<T> dest{context, value.shape()};
        yoke::fill(queue, dest, 1);
        yoke::on(queue, dest) = value;
        return download(dest);
    }

    /// `function` of the arrays, element by element beside `reference`.
    template <typename T>
    void check_close(const char* name, const std::vector<T>& values, const auto& function, const auto& reference,
                     int units = 8) {
        const auto [a, b] = all_pairs(values);
        const std::vector<T> got = computed<T>(function(upload(a), upload(b)));
        for (std::size_t i = 0; i < a.size(); ++i) {
            const Exact expected = reference(a[i], b[i]);
            if (!is_close(std::complex{got[i]}, expected, units)) {
                FAIL_CHECK(name << " of " << a[i] << " and " << b[i] << " is " << got[i] << ", not " << expected);
            }
        }
        CHECK(got.size() == a.size());
    }

    template <typename T>
    void check_integers() {
        using Limits = std::numeric_limits<T>;
        std::vector<T> values = random.values<T>(6);
        values.insert(values.end(), {0, 1, 2, 7, static_cast<T>(-1), static_cast<T>(-3), Limits::min(), Limits::max()});
        const auto [a, b] = all_pairs(values);
        const auto x = upload(a);
        const auto y = upload(b);
        // Odd weights keep one term's error from vanishing.
        const std::vector<T> got = computed<T>(x / y + 3 * yoke::min(x, y) - 5 * yoke::max(x, y) + 7 * yoke::abs(x) +
                                               -yoke::conj(y) * 9 + 11 * yoke::pow(x, yoke::min(y, 7)));
        std::vector<T> expected;
        for (std::size_t i = 0; i < a.size(); ++i) {
            const long double p = a[i];
            const long double q = b[i];
            const auto bits = [](long double value) {
                return value < 0 ? 0 - static_cast<std::uint64_t>(-value) : static_cast<std::uint64_t>(value);
            };
            std::uint64_t power = q < 0 && p != 0 ? bits(std::trunc(std::pow(p, q))) : q >= 0;
            for (int k = 0; k < std::min(q, 7.0L); ++k) power *= bits(p);
            const std::uint64_t quotient = q == 0 ? 0 : bits((p - std::fmod(p, q)) / q);
            expected.push_back(static_cast<T>(quotient + 3 * bits(std::min(p, q)) - 5 * bits(std::max(p, q)) +
                                              7 * bits(std::abs(p)) - 9 * bits(q) + 11 * power));
        }
        CHECK(got == expected);
    }

    template <typename R>
    void check_reals() {
        using Wide = long double;
        std::vector<R> values = random.values<R>(6);
        values.insert(values.end(), {0, 1, 2, -3, 40, infinity<R>, -infinity<R>, std::numeric_limits<R>::quiet_NaN()});
        const auto unless_nan = [](Wide a, Wide b, Wide result) { return std::isunordered(a, b) ? a + b : result; };
        check_close(
            "min", values, [](auto a, auto b) { return yoke::min(a, b); },
            [&](Wide a, Wide b) { return unless_nan(a, b, std::min(a, b)); });
        check_close(
            "max", values, [](auto a, auto b) { return yoke::max(a, b); },
            [&](Wide a, Wide b) { return unless_nan(a, b, std::max(a, b)); });
        check_close(
            "pow", values, [](auto a, auto b) { return yoke::pow(a, b); },
            [](Wide a, Wide b) { return std::pow(a, b); }, 16);
        check_close(
            "the rest", values, [](auto a, auto b) { return -yoke::sqrt(a) * (a - b) / (yoke::abs(b) + 0.5); },
            [](Wide a, Wide b) { return -std::sqrt(a) * (a - b) / (std::abs(b) + 0.5L); });
    }

    template <typename R>
    void check_complexes() {
        using C = std::complex<R>;
        using Limits = std::numeric_limits<R>;
        std::vector<C> values{{2, 0}, {-3, 0}, {0, 1}, {2, -1}, {-4, -R{0}}};
        for (int i = 0; i < 6; ++i) values.emplace_back(random.values<R>(1)[0], random.values<R>(1)[0]);
        check_close(
            "the rest", values,
            [](auto a, auto b) {
                return -yoke::conj(a) * (a - b) * (b + C{3, 4});
            },
            [](Exact a, Exact b) {
                return -std::conj(a) * (a - b) * (b + Exact{3, 4});
            });
        check_close(
            "pow", values, [](auto a, auto b) { return yoke::pow(a, b); },
            [](Exact a, Exact b) { return std::pow(a, b); }, 32);

        const R huge = Limits::max() * R{0.625};
        values.insert(values.end(), {{huge, -huge}, {Limits::min() * 3, Limits::min()}, {1, huge}});
        check_close(
            "division", values, [](auto a, auto b) { return a / b; }, [](Exact a, Exact b) { return a / b; });

        // A logarithm near the type's limit has lost a few digits before it is scaled.
        const std::vector<C> extremes{
            {Limits::max(), Limits::max()}, {-huge, 1}, {Limits::min() / 64, -Limits::min() / 64}};
        for (const R power : {R{0.5}, R{-0.25}}) {
            check_close(
                "pow of extremes", extremes, [&](auto a, auto) { return yoke::pow(a, C{power}); },
                [&](Exact a, Exact) { return std::pow(a, Exact{power}); }, Limits::max_exponent);
        }

        const R nan = Limits::quiet_NaN();
        values.insert(values.end(), {{0, 0},
                                     {Limits::denorm_min() * 3, Limits::denorm_min() * -4},
                                     {infinity<R>, nan},
                                     {-infinity<R>, 1},
                                     {1, -infinity<R>},
                                     {nan, 1},
                                     {1, nan}});
        check_close(
            "abs", values, [](auto a, auto) { return yoke::abs(a); }, [](Exact a, Exact) { return std::abs(a); });
        check_close(
            "sqrt", values, [](auto a, auto) { return yoke::sqrt(a); }, [](Exact a, Exact) { return std::sqrt(a); });
    }
};

}  // namespace

TEST_CASE_METHOD(Computing, "integers wrap, truncate, and survive any division", "[elementwise]") {
    check_integers<std::int8_t>();
    check_integers<std::uint16_t>();
    check_integers<std::int32_t>();
    check_integers<std::int64_t>();
    check_integers<std::uint64_t>();
}

TEST_CASE_METHOD(Computing, "single precision is right, at infinities and NaN too", "[elementwise]") {
    check_reals<float>();
    check_complexes<float>();
}

TEST_CASE_METHOD(Computing, "double precision is right, at infinities and NaN too", "[elementwise][float64]") {
    check_reals<double>();
    check_complexes<double>();
}

TEST_CASE_METHOD(Computing, "complex numbers are ordered, and raised at zero, as in NumPy", "[elementwise]") {
    using C = std::complex<float>;
    const auto a = upload(std::vector<C>{{1, 5}, {2, 1}, {1, NAN}, {0, 0}, {0, 0}});
    const auto b = upload(std::vector<C>{{2, 0}, {2, -1}, {0, 0}, {1, 1}, {0, 0}});
    const std::vector spread = computed<C>(max(a, b) - min(a, b));
    CHECK(spread[0] == C{1, -5});
    CHECK(spread[1] == C{0, 2});
    CHECK(std::isnan(spread[2].imag()));
    const std::vector powers = computed<C>(pow(a, b));
    CHECK(std::vector(powers.begin() + 2, powers.end()) == std::vector<C>{1, 0, 1});
}

TEST_CASE_METHOD(Computing, "casts and assignment convert as in NumPy", "[elementwise]") {
    using C = std::complex<float>;
    const auto z = upload(std::vector<C>{{-2.75F, 1}, {0, 3}, {0, 0}, {300.5F, 0}});
    const auto shorts = upload(std::vector<short>{-1, 0, 256, 7});
    CHECK(computed<std::uint8_t>(yoke::cast<int>(z)) == std::vector<std::uint8_t>{254, 0, 0, 44});
    const yoke::Expression p = yoke::cast<bool>(z);
    const yoke::Expression q = yoke::cast<bool>(shorts);
    CHECK(computed<int>((p + q) * 2 + p * q * true) == std::vector{3, 2, 2, 3});
    CHECK(computed<C>(shorts * z + 1) == std::vector<C>{{3.75F, -1}, 1, 1, 2104.5F});
    CHECK(computed<int>(-1.9) == std::vector{-1});
}

TEST_CASE_METHOD(Computing, "each in-place operator takes an array or a number", "[elementwise]") {
    const auto a = upload(std::vector{1.0F, 2.0F});
    const auto b = upload(std::vector<std::int8_t>{4, -2});
    yoke::on(queue, a) += b;
    yoke::on(queue, a) -= 0.5;
    yoke::on(queue, a) *= 4;
    yoke::on(queue, a) /= b;
    CHECK(download(a) == std::vector{4.5F, 1.0F});
    yoke::on(queue, a) = b.view(yoke::new_axis, yoke::Slice{.step = -1});
    CHECK(download(a) == std::vector{-2.0F, 4.0F});
}

TEST_CASE_METHOD(Computing, "a statement may be as large as the limits", "[elementwise][deep-kernels]") {
    const std::vector values = random.values<unsigned>(40);
    const auto all = upload(values);
    yoke::Expression sum = yoke::cast<unsigned>(0);
    std::vector<unsigned> expected(4);
    for (std::size_t i = 0; i < 63; ++i) {
        sum = sum + all.view(yoke::Slice{static_cast<int>(i % 32), static_cast<int>(i % 32) + 4}) * i;
        for (std::size_t k = 0; k < 4; ++k) expected[k] += values[i % 32 + k] * static_cast<unsigned>(i);
    }
    CHECK(computed<unsigned>(sum) == expected);
    // A 33rd array makes it run in parts.
    for (unsigned& each : expected) each += values[39];
    CHECK(computed<unsigned>(sum + all.view(39)) == expected);
    CHECK_FAILS(InvalidArgument, "257 operands and operators, and the limit is 256", sum + 1 + 1);
}

TEST_CASE_METHOD(Computing, "a statement that does not fit is refused, and changes nothing", "[elementwise]") {
    const auto a = upload(std::vector<std::uint8_t>{7, 8});
    const auto dest = yoke::on(queue, a);
    CHECK_FAILS(InvalidArgument, "300 does not fit uint8", dest = 300);
    CHECK_FAILS(InvalidArgument, "-1 does not fit uint8", dest += -1);
    CHECK_FAILS(InvalidArgument, "complex number (0, 1) cannot become uint8", dest = std::complex<float>{0, 1});
    CHECK_FAILS(InvalidArgument, "the result is float64 and dest is uint8", dest *= 0.5);
    CHECK_FAILS(InvalidArgument, "shape (2, 1) does not broadcast to dest's shape (2",
                dest = a.view(yoke::all, yoke::new_axis));
    CHECK_FAILS(InvalidArgument, "shape (1, 2) does not broadcast", dest += a.view(yoke::new_axis));
    CHECK_FAILS(InvalidArgument, "an operand must be in the device's memory", dest = yoke::HostArray<int>{{2}});
    CHECK_FAILS(InvalidArgument, "another context",
                dest = yoke::DeviceArray<int>{yoke::Context{context.device()}, {2}});
    CHECK_FAILS(InvalidArgument, "repeats its elements", yoke::on(queue, a.broadcast_to({2, 2})) = 1);
    CHECK(download(a) == std::vector<std::uint8_t>{7, 8});
}

TEST_CASE_METHOD(Computing, "Elementwise is an operation, and can be tuned", "[elementwise]") {
    int gain = 2;
    yoke::Elementwise operation{
        queue, yoke::dtype<int>, {2, 3}, {{"src", yoke::dtype<int>, {3}}}, [&](const yoke::Operation& slots) {
            return slots.array("dest") + slots.array("src") * gain;
        }};
    operation.bind("src", upload(std::vector{1, 2, 3}));
    operation.allocate();
    yoke::fill(queue, operation.array("dest"), 100);
    operation.run();

    yoke::TuningOptions options;
    options.search.budget = 1;
    CHECK(yoke::tune(context, operation.tuning_problem(), options).trials.at(0).status ==
          yoke::TuningTrial::Status::ok);
    gain = 10;
    operation.run();
    CHECK(download(operation.array<int>("dest")) == std::vector{112, 124, 136, 112, 124, 136});
}
