#include "conformance/lines.hpp"

namespace {

using test::Line;
using yoke::Array;
using yoke::DeviceArray;

/// NumPy's rule, from the edges alone.
Line counted(const Line& values, const Line& edges, const Line& weights = {}) {
    Line totals(edges.size() - 1);
    for (std::size_t i = 0; i != values.size(); ++i) {
        if (!(values[i] >= edges.front() && values[i] <= edges.back())) continue;
        const auto above = static_cast<std::size_t>(std::ranges::upper_bound(edges, values[i]) - edges.begin());
        totals[std::min(above, totals.size()) - 1] += weights.empty() ? 1 : weights[i];
    }
    return totals;
}

struct Counting : test::WithLines {
    Line flat(const Array& array) {
        return array.size() == 0 ? Line{} : test::lines_of(queue, yoke::eval(queue, array).reshape({-1}), 0)[0];
    }

    /// With values on every edge, and on each side of it.
    template <typename T>
    void check_even(double low, double high, std::size_t bins) {
        CAPTURE(low, high, bins);
        std::vector<T> values = random.values<T>(30'011);
        for (T& value : values) value = static_cast<T>(low + (high - low) * (0.5 + 0.6 * value));
        Line edges;
        for (std::size_t i = 0; i <= bins; ++i) {
            const volatile double product = static_cast<double>(i) * ((high - low) / static_cast<double>(bins));
            const auto edge = static_cast<T>(i == bins ? high : product + low);
            edges.push_back(edge);
            values.insert(values.end(),
                          {edge, std::nextafter(edge, T{INFINITY}), std::nextafter(edge, T{-INFINITY}), T{NAN}});
        }
        const auto dest = poisoned<std::int64_t>(bins);
        yoke::histogram(queue, upload(values), dest, {.low = low, .high = high});
        CHECK(flat(dest) == counted({values.begin(), values.end()}, edges));
    }
};

}  // namespace

TEST_CASE_METHOD(Counting, "even bins follow NumPy's rule at every edge", "[histogram][float64]") {
    check_even<float>(-1, 1, 1);
    check_even<float>(-0.3, 1.9, 257);
    check_even<float>(1e6, 1e6 + 1, 100);
    check_even<float>(1e-36, 2e-36, 7);
    check_even<float>(0.1, 7, 50'000);
    check_even<double>(-0.3, 1.9, 257);

    // These counts are NumPy's own.
    const auto dest = poisoned<int>(20);
    const auto x = upload<double>({-1, -0.9, -0.7, -0.4, -0.3, 0.1, 0.2, 0.3, 0.6, 0.7, 1});
    yoke::histogram(queue, x, dest, {.low = -1, .high = 1});
    CHECK(download(dest) == std::vector{1, 1, 0, 1, 0, 1, 1, 0, 0, 0, 1, 1, 1, 0, 0, 1, 1, 0, 0, 1});
    yoke::histogram(queue, cast<float>(x), dest, {.low = -1, .high = 1});
    CHECK(download(dest) == std::vector{1, 1, 0, 1, 0, 0, 1, 1, 0, 0, 0, 1, 1, 1, 0, 0, 1, 1, 0, 1});
}

TEST_CASE_METHOD(Counting, "histogram takes edges, weights, views and an axis", "[histogram][thorough]") {
    const test::HostedView src = view_of("f32", {4, 3001}, false);
    const Array weights = dense("i16", 4, 3001).array;
    const Array edges = upload<float>({-INFINITY, -0.5, -0.5, 0, 0.1F, 3});
    for (const test::Data data : test::all_data) {
        fill_with(src.array, data);
        const test::HostedView dest = view_of("i64", {5}, false);
        yoke::histogram(queue, src.array, dest.array, {.edges = edges, .weights = weights});
        CHECK(flat(dest.array) == counted(flat(src.array), flat(edges), flat(weights)));
        CHECK(test::only_the_view_changed(queue, dest));
    }

    const Array each = dense("f32", 4, 5).array;
    yoke::histogram(queue, src.array, each, {.edges = edges, .weights = 0.5, .axis = 1});
    std::vector<Line> expected = test::lines_of(queue, src.array, 1);
    for (Line& line : expected) line = counted(line, flat(edges), Line(line.size(), 0.5));
    CHECK(test::lines_of(queue, each, 1) == expected);

    yoke::histogram(queue, src.array.view(yoke::Slice{0, 0}), each.view(0), {.low = 0, .high = 1});
    CHECK(flat(each.view(0)) == Line(5));
}

TEST_CASE_METHOD(Counting, "bincount leaves out what has no bin", "[histogram][simulated]") {
    const Array src = dense("i8", 1, 1003).array.view(0, yoke::Slice{1});
    Line edges;
    for (int bin = 0; bin <= 100; ++bin) edges.push_back(bin - 0.5L);
    const auto dest = poisoned<std::int16_t>(100);
    yoke::bincount(queue, src, dest);
    CHECK(flat(dest) == counted(flat(src), edges));
}

TEST_CASE_METHOD(Counting, "weights add up in float64, and in every configuration", "[histogram][float64][thorough]") {
    const Array src = dense("u8", 1, 50'021).array;
    Line edges;
    for (int bin = 0; bin <= 256; ++bin) edges.push_back(bin);
    for (const std::int64_t bins : {256, 60'000}) {
        const auto dest = poisoned<double>(bins);
        const auto count = [&] { yoke::bincount(queue, src, dest, {.weights = cast<double>(src)}); };
        if (!info.capabilities.atomics64) {
            CHECK_FAILS(Unsupported, "64-bit atomics", count());
            continue;
        }
        in_other_configurations(
            count, [&] { yoke::fill(queue, dest, 1); },
            [&] {
                CHECK(flat(dest.view(yoke::Slice{0, 256})) == counted(flat(src), edges, flat(src)));
            });
    }
}

TEST_CASE_METHOD(Counting, "histograms refuse what does not fit", "[histogram]") {
    const DeviceArray<float> x{context, {2, 3}};
    const auto dest = poisoned<int>(4);
    CHECK_FAILS(InvalidArgument,
                "it needs edges, or bins from a low to a greater high, both finite in float32, not from 0 to 0",
                yoke::histogram(queue, x, dest, {}));
    CHECK_FAILS(InvalidArgument, "finite in float32", yoke::histogram(queue, x, dest, {.high = 1e300}));
    CHECK_FAILS(InvalidArgument, "not both", yoke::histogram(queue, x, dest, {.high = 1, .edges = x}));
    CHECK_FAILS(InvalidArgument, "4 bins need 5 edges", yoke::histogram(queue, x, dest, {.edges = x.view(0)}));
    CHECK_FAILS(InvalidArgument, "sums do not fit dest's int32",
                yoke::histogram(queue, x, dest, {.high = 1, .weights = x}));
    CHECK_FAILS(InvalidArgument, "dest has 0 bins",
                yoke::histogram(queue, x, dest.view(yoke::Slice{0, 0}), {.high = 1}));
    CHECK_FAILS(InvalidArgument, "dest must have 2 axes", yoke::histogram(queue, x, dest, {.high = 1, .axis = 0}));
    CHECK_FAILS(InvalidArgument, "src must hold integers", yoke::bincount(queue, x, dest));
    CHECK(download(dest) == std::vector(4, -12345));
}
