#include "conformance/lines.hpp"

#include <numeric>

namespace {

using test::Line;
using yoke::DeviceArray;
using yoke::Reduction;

struct Scanning : test::WithLines {
    /// Sums of uint32 wrap, and so are exact in any grouping.
    bool has_sums(const yoke::Array& src, const yoke::Array& dest, const yoke::ScanOptions& options) {
        std::vector<Line> expected = test::lines_of(queue, src, options.axis);
        const auto add = [](long double a, long double b) { return a + b < 0x1p32L ? a + b : a + b - 0x1p32L; };
        for (Line& line : expected) {
            options.exclusive ? std::exclusive_scan(line.begin(), line.end(), line.begin(), 0.0L, add)
                              : std::partial_sum(line.begin(), line.end(), line.begin(), add);
        }
        return test::lines_of(queue, dest, options.axis) == expected;
    }

    void check_sums(const test::Extents& shape, const yoke::ScanOptions& options, bool plain) {
        const test::HostedView src = view_of("u32", shape, plain);
        const test::HostedView dest = view_of("u32", shape, plain);
        CAPTURE(src.array.shape(), src.array.strides(), dest.array.strides(), options.axis, options.exclusive);
        yoke::scan(queue, src.array, dest.array, Reduction::sum(), options);
        CHECK(has_sums(src.array, dest.array, options));
        CHECK(test::only_the_view_changed(queue, dest));
    }

    void check_random_shapes(int count) {
        for (int i = 0; i != count; ++i) {
            test::Extents shape(random.between<std::size_t>(1, 3));
            for (std::int64_t& extent : shape) extent = random.pick<std::int64_t>({1, 2, 5, 12, 33});
            shape[random.between<std::size_t>(0, shape.size() - 1)] =
                random.pick<std::int64_t>({0, 1, 100, 257, 1028, 9001});
            check_sums(shape, {random.between<std::int64_t>(0, std::ssize(shape) - 1), random.one_in(2)},
                       random.one_in(2));
        }
    }

    void check_compress(const test::HostedView& src, std::int64_t room, float threshold) {
        const test::HostedView dest = dense("f32", 1, room);
        const auto count = poisoned<std::int64_t>(1);
        yoke::compress(queue, src.array > threshold, src.array, dest.array.view(0), count);
        std::size_t kept = 0;
        for (const float value : yoke::HostArray<float>{src.array.get(queue)}.to_vector()) {
            if (value > threshold && kept++ < dest.size()) dest.expect(kept - 1, value);
        }
        CAPTURE(src.array.shape(), room, threshold);
        CHECK(std::cmp_equal(download(count)[0], kept));
        CHECK(dest.as_expected());
    }
};

}  // namespace

TEST_CASE_METHOD(Scanning, "scan sums along any axis of any view", "[scan][thorough]") {
    check_random_shapes(8);
}

TEST_CASE_METHOD(Scanning, "scan sums many more views", "[scan][gpu]") {
    check_random_shapes(30);
    check_sums({3, 3'000'001}, {}, true);
    check_sums({300'001, 20}, {.axis = 0, .exclusive = true}, true);
}

TEST_CASE_METHOD(Scanning, "scan is right however work-groups pass on their totals", "[scan][chain]") {
    for (const std::int64_t axis : {1, 0}) {
        const yoke::Array src = axis == 1 ? dense("u32", 2, 100'004).array : dense("u32", 9001, 24).array;
        const yoke::Array dest{context, src.dtype(), src.shape()};
        in_other_configurations([&] { yoke::scan(queue, src, dest, Reduction::sum(), {axis}); },
                                [&] { test::randomise(*this, dest); }, [&] { CHECK(has_sums(src, dest, {axis})); });
    }
}

TEST_CASE_METHOD(Scanning, "a scan of floats is accurate, and gives the same bits on every run", "[scan][chain]") {
    const std::vector<float> values = random.values<float>(info.kind == yoke::DeviceKind::cpu ? 300'000 : 5'000'000);
    const auto x = upload(values);
    const auto totals = poisoned<float>(values.size());
    const auto run = [&] {
        yoke::scan(queue, abs(x), totals, Reduction::sum());
        return download(totals);
    };
    const std::vector<float> first = run();
    double exact = 0;
    CHECK(std::ranges::equal(first, values, [&](float got, float value) {
        exact += std::abs(value);
        return std::abs(got - exact) <= 1e-5 * exact;
    }));
    for (int again = 0; again != 5; ++again) CHECK(run() == first);
}

TEST_CASE_METHOD(Scanning, "scan takes any reduction, and keeps its operands in order", "[scan]") {
    std::vector<int> values = random.values<int>(20'011);
    for (int& value : values) value = random.one_in(700) ? value : 0;
    const auto x = upload(values);
    yoke::scan(queue, x, x, {"b != 0 ? b : a", "0"});
    std::partial_sum(values.begin(), values.end(), values.begin(), [](int a, int b) { return b != 0 ? b : a; });
    CHECK(download(x) == values);

    const auto peaks = upload<float>({1, 3, 2, NAN, 5});
    yoke::scan(queue, peaks.view(yoke::Slice{.step = -1}), peaks, Reduction::max(), {.exclusive = true});
    CHECK(test::same(test::lines_of(queue, peaks, 0)[0], {-INFINITY, 5, NAN, NAN, NAN}));

    const auto zeros = upload<float>({-0.0F, -0.0F, 0, -0.0F, 1});
    yoke::scan(queue, zeros, zeros, Reduction::sum());
    CHECK(test::same(test::lines_of(queue, zeros, 0)[0], {-0.0L, -0.0L, 0, 0, 1}));
}

TEST_CASE_METHOD(Scanning, "scan adds up in the dtype of its destination", "[scan][thorough]") {
    const auto x = upload<std::int8_t>({100, 100, -7, 100});
    const auto wide = poisoned<std::int64_t>(4);
    yoke::scan(queue, x > mean(cast<float>(x)), wide, Reduction::sum());
    CHECK(download(wide) == std::vector<std::int64_t>{1, 2, 2, 3});
    const DeviceArray<yoke::Float16> halves{context, {4}};
    yoke::scan(queue, x, halves, Reduction::sum());
    CHECK(test::lines_of(queue, halves, 0)[0] == Line{100, 200, 193, 293});
    const DeviceArray<std::complex<float>> products{context, {2}};
    yoke::scan(queue, upload<std::complex<float>>({{1, 2}, {3, 4}}), products,
               {"complex_mulf(a, b)", "make_float2(1, 0)"});
    CHECK(download(products)[1] == std::complex<float>{-5, 10});
}

TEST_CASE_METHOD(Scanning, "compress keeps elements in order, and never overruns", "[compress]") {
    for (const std::int64_t width : {0, 1, 1000, 70'001}) {
        const test::HostedView src = dense("f32", 1, width);
        fill_with(src.array, test::Data::awkward);
        for (const std::int64_t room : {std::int64_t{0}, width / 7, width + 3}) check_compress(src, room, 0);
        for (const float threshold : {-INFINITY, INFINITY}) check_compress(src, width, threshold);
    }
    const test::HostedView turned = view_of("f32", {37, 5, 101}, false);
    fill_with(turned.array, test::Data::random);
    check_compress(turned, 20'000, 0.5);
}

TEST_CASE_METHOD(Scanning, "compress is right however work-groups pass on their counts", "[compress][chain]") {
    std::vector<int> values = random.values<int>(100'003);
    const auto x = upload(values);
    const auto dest = poisoned<int>(values.size());
    const auto count = poisoned<int>(1);
    std::erase_if(values, [](int value) { return value <= 0; });
    in_other_configurations([&] { yoke::compress(queue, x > 0, x, dest, count); }, [&] { dest.zero(queue); },
                            [&] { CHECK(download(dest.view(yoke::Slice{.stop = download(count)[0]})) == values); });
}

TEST_CASE_METHOD(Scanning, "compress works in place and on slices, and nonzero gives places or indices",
                 "[compress][thorough]") {
    const auto x = upload<int>({0, 5, 0, 7, 0, 9});
    const auto count = poisoned<int>(1);
    const auto places = poisoned<int>(4);
    yoke::nonzero(queue, x, places, count);
    CHECK(download(places) == std::vector{1, 3, 5, -12345});
    const auto indices = poisoned<int>(8);
    yoke::nonzero(queue, x.reshape({2, 3}), indices.reshape({4, 2}), count);
    CHECK(download(indices) == std::vector{0, 1, 1, 0, 1, 2, -12345, -12345});
    CHECK(download(count)[0] == 3);

    const auto rows = poisoned<int>(6);
    yoke::compress(queue, upload<int>({1, 0, 1}), x.reshape({3, 2}), rows.reshape({3, 2}), count, {.axis = 0});
    CHECK(download(rows) == std::vector{0, 5, 0, 9, -12345, -12345});
    yoke::compress(queue, x > 0, x, x, count);
    CHECK(download(x) == std::vector{5, 7, 9, 7, 0, 9});
}

TEST_CASE_METHOD(Scanning, "scan and compress refuse what does not fit", "[scan][compress]") {
    const DeviceArray<float> x{context, {2, 3}};
    const auto whole = poisoned<int>(6);
    const auto count = poisoned<int>(1);
    const Reduction sum = Reduction::sum();
    CHECK_FAILS(InvalidArgument, "axis 2", yoke::scan(queue, x, x, sum, {.axis = 2}));
    CHECK_FAILS(InvalidArgument, "dest must be float32 of shape (2, 3)", yoke::scan(queue, x, x.view(0), sum));
    CHECK_FAILS(InvalidArgument, "do not fit dest's int32", yoke::scan(queue, x, whole.reshape({2, 3}), sum));
    CHECK_FAILS(InvalidArgument, "host memory", yoke::scan(queue, yoke::HostArray<float>{{2, 3}}, x, sum));
    CHECK_FAILS(InvalidArgument, "dest must have 1 axes", yoke::compress(queue, x, x, x, count));
    CHECK_FAILS(InvalidArgument, "count must hold integers", yoke::compress(queue, x, x, whole, x.view(0, 0)));
    CHECK_FAILS(InvalidArgument, "count must have one element", yoke::compress(queue, x, x, x.view(0), whole));
    CHECK_FAILS(InvalidArgument, "count and dest overlap", yoke::nonzero(queue, x, whole, whole.view(0)));
    CHECK_FAILS(InvalidArgument, "rows of 2 indices", yoke::nonzero(queue, x, whole.reshape({2, 3}), count));
    CHECK_FAILS(InvalidArgument, "int32, which cannot hold",
                yoke::nonzero(queue, x.view(0, 0).broadcast_to({1LL << 32}), whole, count));
    CHECK_FAILS(InvalidArgument, "each of the 2 slices", yoke::compress(queue, x, x, x, count, {.axis = 0}));
    CHECK(download(whole) == std::vector(6, -12345));
}

TEST_CASE_METHOD(Scanning, "scan and compress stay within small arrays", "[scan][compress][simulated]") {
    check_sums({3, 37}, {}, true);
    check_sums({41, 3}, {.axis = 0}, true);
    const test::HostedView src = dense("f32", 1, 301);
    fill_with(src.array, test::Data::random);
    check_compress(src, 100, 0);
}
