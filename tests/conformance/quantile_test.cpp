#include "conformance/lines.hpp"

#include <cfloat>

namespace {

using test::Data;
using test::Line;
using yoke::Array;

long double quantile_of(Line line, double q) {
    if (std::ranges::any_of(line, [](long double value) { return std::isnan(value); })) return NAN;
    std::ranges::sort(line);
    const double place = q * static_cast<double>(line.size() - 1);
    const long double below = line[static_cast<std::size_t>(std::floor(place))];
    const long double above = line[static_cast<std::size_t>(std::ceil(place))];
    return below == above ? below : below + (above - below) * (place - std::floor(place));
}

struct Selecting : test::WithLines {
    void check(const Array& src, double q, std::int64_t axis = -1) {
        CAPTURE(src.dtype().name(), src.shape(), src.strides(), q, axis);
        const Array result = yoke::eval(queue, q == 0.5 ? median(src, axis) : quantile(src, q, axis));
        const auto near = [&](test::Number got, const Line& line) {
            const long double expected = quantile_of(line, q);
            const long double epsilon = result.dtype().size == 2 ? 1e-3L : result.dtype().size == 4 ? 1e-6L : 1e-12L;
            // Only between two elements can the result be much smaller than what it is computed from.
            const bool interpolates = std::fmod(q * static_cast<double>(line.size() - 1), 1) != 0;
            return test::is_near(got, expected, epsilon * (std::abs(expected) + (interpolates ? 0.01L : 0)) + FLT_MIN);
        };
        CHECK(std::ranges::equal(test::numbers_in(queue, result), test::lines_of(queue, src, axis), near));
    }
};

}  // namespace

TEST_CASE_METHOD(Selecting, "quantiles interpolate as NumPy's do, for any length and data", "[quantile]") {
    for (const std::int64_t width : {1, 2, 1030, 70'002}) {
        const Array src{context, yoke::dtype<float>, {3, width}};
        for (const Data data : {Data::random, Data::constant, Data::rising}) {
            fill_with(src, data);
            for (const double q : {0.0, 0.5, 0.9993, 1.0}) check(src, q);
        }
        yoke::fill(queue, src.view(1, width / 2), NAN);
        check(src, 0.5);
    }
}

TEST_CASE_METHOD(Selecting, "a long line's ranks are found among ties, outliers and narrow ranges", "[quantile]") {
    const std::vector<std::function<float(float)>> shapes{
        [](float u) { return std::max(u, 0.0F); }, [](float u) { return std::round(3 * u); },
        [](float u) { return 1e5F + u / 64; }, [](float u) { return u * u * u * u * u * 1e-30F; },
        [](float u) { return std::exp(80 * u); },
        // 4096 neighbouring floats that start within a bin, and so reach into one more. The median is the last of them.
        [](float u) {
            return u < -0.6F ? -1e30F : 1 + 0x1p-23F * (3 + std::min(std::floor(8192 * (u + 0.6F)), 4095.0F));
        },
        [](float u) { return u > 0.9F    ? INFINITY
                             : u < -0.9F ? -INFINITY
                                         : u; },
        [](float u) { return std::abs(u) < 0.99F ? std::copysign(0.0F, u) : u; }};
    for (const auto& shaped : shapes) {
        std::vector<float> values = random.values<float>(3 * 70'001);
        std::ranges::transform(values, values.begin(), shaped);
        for (const double q : {0.25, 0.5}) check(upload(values).reshape({3, -1}), q);
    }
}

TEST_CASE_METHOD(Selecting, "quantiles take any axes of any view, and NumPy's types", "[quantile][float64][thorough]") {
    const test::HostedView src = view_of("f16", {5, 301, 3}, false);
    fill_with(src.array, Data::random);
    check(src.array, 0.3, 1);
    check(dense("i64", 2, 40'001).array, 0.5);
    CHECK(median(dense("u8", 2, 2).array).dtype() == yoke::dtype<double>);

    const auto x = upload<float>({1, 9, 4, 2, 7, 3, 8, 6}).reshape({2, 2, 2});
    CHECK(download(yoke::eval<float>(queue, median(x, {0, 2}))) == std::vector<float>{5, 5});
    CHECK(download(yoke::eval<float>(queue, median(abs(x - median(x))))) == std::vector<float>{2.5});
    CHECK(download(yoke::eval<float>(queue, roll(x - median(x, {1, 2}, yoke::keepdims), 1, 0))) ==
          std::vector<float>{0.5, -3.5, 1.5, -0.5, -2, 6, 1, -1});
    CHECK(std::isnan(download(yoke::eval<float>(queue, median(x.view(yoke::Slice{0, 0}))))[0]));
    CHECK(yoke::on(queue, x).explain(median(x)).front().name == "selection");
}

TEST_CASE_METHOD(Selecting, "quantiles of many long lines, and of every dtype", "[quantile][float64][gpu]") {
    const Array many{context, yoke::dtype<float>, {2 * info.compute_units + 1, 33'001}};
    fill_with(many, Data::random);
    check(many, 0.5);
    for (const char* type : {"bool", "i8", "u16", "i32", "u64", "f64"}) {
        const Array src{context, yoke::DType::parse(type), {2, 300'001}};
        fill_with(src, Data::random);
        check(src, 0.25);
    }
}

TEST_CASE_METHOD(Selecting, "quantiles refuse what has none", "[quantile]") {
    const yoke::DeviceArray<float> x{context, {2, 3}};
    CHECK_FAILS(InvalidArgument, "q is 50, and must be from 0 to 1", quantile(x, 50));
    CHECK_FAILS(InvalidArgument, "q is nan", quantile(x, NAN));
    CHECK_FAILS(InvalidArgument, "complex64 has no order", median(make_complex(x, x)));
    CHECK_FAILS(InvalidArgument, "axis 2", median(x, 2));
    CHECK_FAILS(InvalidArgument, "the limit is", median(x.view(0, 0).broadcast_to({1LL << 32})));
}
