#include "conformance/fixture.hpp"
#include "conformance/sources.hpp"

#include <cfloat>
#include <cmath>
#include <numbers>

DEVICE_TEST("work-items know where they are, in three dimensions") {
    const std::array global{6, 4, 10};
    const std::array local{3, 2, 5};
    const auto out = poisoned<int>(6 * 4 * 10 * 18);
    queue.launch(context.compile(test::ids_source).kernel("ids"), {{6, 4, 10}, {3, 2, 5}}, out);
    std::vector<int> expected;
    for (int item = 0; item < 6 * 4 * 10; ++item) {
        const std::array id{item % 6, item / 6 % 4, item / 24};
        for (std::size_t d = 0; d < 3; ++d) {
            expected.insert(expected.end(),
                            {id[d], id[d] % local[d], id[d] / local[d], global[d], local[d], global[d] / local[d]});
        }
    }
    CHECK(download(out) == expected);
}

DEVICE_TEST("static local memory, barriers, constants and helper functions", "[simulated]") {
    std::vector<int> values(96);
    for (int& value : values) value = random.between(-1000, 1000);
    const auto data = upload(values);
    const yoke::Kernel kernel = context.compile(test::memory_source).kernel("reverse_static");
    queue.launch(kernel, {{96}, {32}}, data, upload(std::vector{3}));
    std::vector<int> expected(96);
    for (std::size_t i = 0; i < 96; ++i) expected[i] = 3 * values[i ^ 31U] + (i / 32 == 1 ? 200 : 100);
    CHECK(download(data) == expected);
}

DEVICE_TEST("a kernel tells how much local memory it declares", "[local-memory-figure]") {
    CHECK(context.compile(test::memory_source).kernel("reverse_static").info().local_memory >= 32 * sizeof(int));
}

DEVICE_TEST("dynamic local memory, in several areas and up to the device's limit") {
    const yoke::Kernel kernel = context.compile(test::memory_source).kernel("reverse_dynamic");
    for (const std::size_t bytes :
         {33 * sizeof(int), std::min<std::size_t>(info.limits.local_memory, 256 << 10) - 256}) {
        std::vector<int> values(64);
        for (int& value : values) value = random.between(-1000, 1000);
        const auto data = upload(values);
        queue.launch(kernel, {{64}, {32}}, data, yoke::LocalMemory{3}, static_cast<int>(bytes / sizeof(int) - 1),
                     yoke::LocalMemory{bytes});
        std::vector<int> expected(64);
        for (std::size_t i = 0; i < 64; ++i) expected[i] = values[i ^ 31U] + 3;
        CHECK(download(data) == expected);
    }
}

DEVICE_TEST("fixed-width integers, their limits and their functions") {
    const std::vector<std::int64_t> expected{1,          2,          4,          8,          1,    2,     8,
                                             -16,        240,        -16,        0xc00ffff0, -128, 65535, INT32_MIN,
                                             UINT32_MAX, INT64_MAX,  INT32_MAX,  18,         4,    12,    -0x3ff00010,
                                             0xc00ffff0, 0x3ff00010, 0xc00ffff0, 0x3f800000};
    const auto out = poisoned<std::int64_t>(expected.size());
    queue.launch(context.compile(test::numbers_source).kernel("integers"), {{1}, {1}}, out, 0xc00ffff0U);
    CHECK(download(out) == expected);
}

DEVICE_TEST("float limits, vectors and mathematical functions") {
    const double x = 2.25;
    const std::vector<double> expected{FLT_MAX,
                                       FLT_MIN,
                                       FLT_EPSILON,
                                       INFINITY,
                                       std::numbers::pi,
                                       1,
                                       0,
                                       1,
                                       1 + x,
                                       6,
                                       9,
                                       1.5,
                                       1 / 1.5,
                                       std::exp(x),
                                       std::exp2(x),
                                       std::log(x),
                                       std::log2(x),
                                       std::sin(x),
                                       std::cos(x),
                                       std::tan(x),
                                       std::atan2(x, 2),
                                       std::tanh(x),
                                       std::pow(x, 1.5),
                                       std::hypot(x, 2),
                                       x,
                                       2,
                                       3,
                                       -2,
                                       2,
                                       0.25,
                                       1,
                                       x,
                                       x * x + x,
                                       -x};
    const auto out = poisoned<float>(expected.size());
    queue.launch(context.compile(test::numbers_source).kernel("reals"), {{1}, {1}}, out, 2.25F);
    const std::vector<float> actual = download(out);
    for (std::size_t i = 0; i < expected.size(); ++i) {
        CAPTURE(i, actual[i], expected[i]);
        CHECK((actual[i] == expected[i] || std::abs(actual[i] / expected[i] - 1) < 2e-6));
    }
}

DEVICE_TEST("double precision", "[float64]") {
    const auto out = poisoned<double>(3);
    const char* source =
        "KERNEL void f(GLOBAL double* out, double x) {"
        "out[0] = sqrt(x); out[1] = make_double2(0, DBL_EPSILON).y; out[2] = as_double(as_long(M_PI)); }";
    queue.launch(context.compile(source).kernel("f"), {{1}, {1}}, out, 2.0);
    CHECK(download(out) == std::vector{std::numbers::sqrt2, DBL_EPSILON, std::numbers::pi});
}

DEVICE_TEST("atomics") {
    constexpr int n = 320;
    const auto out = upload(std::vector{0, 0, 0, 0, -1, 0, 0, 0, 0, 0, 0});
    const auto swapped = upload(std::vector{0U, 0U});
    const auto sum = upload(std::vector{0.0F});
    queue.launch(context.compile(test::atomics_source).kernel("atomics"), {{n}, {32}}, out, swapped, sum);
    int squares = 0;
    for (int i = 0; i < n; ++i) squares ^= i * i;
    CHECK(download(out) ==
          std::vector{n * (n - 1) / 2, -n * (n - 1) / 2, 1 - n, n - 1, ~511, 511, squares, -n, 7, 1, n});
    CHECK(download(swapped) == std::vector<unsigned>{1, n - 1});
    CHECK(download(sum) == std::vector{n / 2.0F});
}

DEVICE_TEST("sub-group shuffles") {
    const auto out = poisoned<std::int64_t>(128 * 6);
    const yoke::Kernel shuffles = context.compile(test::shuffles_source).kernel("shuffles");
    queue.launch(shuffles, {{128}, {group_for(shuffles)}}, out);
    const std::int64_t size = info.platform.starts_with("NVIDIA") ? 32 : 1;
    std::vector<std::int64_t> expected;
    for (std::int64_t i = 0; i < 128; ++i) {
        const std::int64_t lane = i % size;
        const std::int64_t first = i - lane;
        expected.insert(expected.end(), {size, lane, size * first + size * (size - 1) / 2, first + size - 1,
                                         (lane >= 1 ? i - 1 : i) << 33, lane + 2 < size ? i + 2 : i});
    }
    CHECK(download(out) == expected);
}
