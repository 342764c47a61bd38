// The manual's snippets, each with the variables that it takes for granted.
#include "conformance/fixture.hpp"

#include <complex>
#include <sstream>

using Complex = std::complex<float>;
using yoke::DeviceArray;

DEVICE_TEST("the manual's built-ins run", "[manual][wide-groups]") {
    const DeviceArray<float> matrix{context, {2, 3}};
    matrix.set(queue, std::vector<float>{1, 2, 3, 4, 5, 6});
    const DeviceArray<float> turned{context, {3, 2}};
    const DeviceArray<float> summary{context, {5, 2}};
    const auto sums = poisoned<float>(2);
#include "snippets/builtins_1.inc"
    CHECK(download(turned) == std::vector<float>{1, 4, 2, 5, 3, 6});
    CHECK(download(sums) == std::vector<float>{6, 15});
    CHECK(download(summary.view(4)) == std::vector<float>{2, 5});
    CHECK(product == 720);

    const auto x = DeviceArray<float>::full(queue, {128}, 2);
    x.view(70).set(queue, std::vector{8.0F});
#include "snippets/builtins_2.inc"
    CHECK(download(x.view(yoke::Slice{63, 65})) == std::vector{1.0F, 0.25F});
}

DEVICE_TEST("the manual's statements run", "[manual]") {
    const int rows = 2;
    const int cols = 3;
    const auto weights = poisoned<float>(rows);
    const auto z = DeviceArray<Complex>::full(queue, {rows, cols}, {0, 4});
    const DeviceArray<float> dest{context, {rows, cols}};
    const float total = 2;
#include "snippets/statements_1.inc"
    CHECK(std::abs(dest.get(queue)(1, 2) - 1.25) < 1e-6);
    CHECK(download(spectrum) == std::vector(3, 32.0F));

#include "snippets/statements_4.inc"
    scale.bind("dest", dest);
    scale.bind("gain", upload<float>({1, 2, 4}));
    scale.run();
    CHECK(std::abs(dest.get(queue)(1, 2) - 5) < 1e-5);
    clear.bind("dest", dest);
    clear.run();
    CHECK(download(dest) == std::vector<float>(6));
}

DEVICE_TEST("the manual's reductions run", "[manual][saturated-bytes]") {
    const auto x = upload<float>({1, 3, 9, 7}).reshape({2, 2});
    const auto quantised = poisoned<std::int8_t>(4).reshape({2, 2});
#include "snippets/statements_2.inc"
    CHECK(download(quantised) == std::vector<std::int8_t>{-32, 32, 32, -32});
    CHECK(yoke::on(queue, quantised).explain(standard).size() == 1);
    CHECK(download(peaks) == std::vector<std::int64_t>{1, 0});
    CHECK(download(spread) == std::vector<float>{32, 8});

    std::ostringstream log;
#include "snippets/statements_3.inc"
    CHECK(kernels.size() > 1);
    CHECK(log.str().find("KERNEL") != std::string::npos);
}

DEVICE_TEST("the manual's primitives run", "[manual]") {
    const DeviceArray<float> x{context, {3, 200}};
    const DeviceArray<float> walks{context, x.shape()};
    const DeviceArray<float> ranked{context, x.shape()};
    const DeviceArray<int> order{context, x.shape()};
    const auto outliers = poisoned<float>(600);
    const auto count = poisoned<int>(1);
    const auto bins = poisoned<int>(4);
#include "snippets/primitives_1.inc"
    CHECK(download(count)[0] > 10);
    CHECK(download(count)[0] == download(bins)[0] + download(bins)[3]);
    CHECK(std::ranges::count(download(ranked), 0.0F) == 200);

    const std::uint64_t rank = 1;
    const std::uint64_t count_each = 2;
    const auto part = poisoned<float>(count_each);
#include "snippets/primitives_2.inc"
    CHECK(download(part)[1] == static_cast<float>(0x4b9d10cdU >> 8U) * 0x1p-24F);

#include "snippets/primitives_3.inc"
    CHECK(problem.outputs.size() == 1);
    sorting.bind("data", x);
    sorting.run();
    CHECK(download(x) == download(walks));
}

DEVICE_TEST("the manual's transforms run", "[manual][fft]") {
    const int rows = 2;
    const int length = 8;
    const auto signal = DeviceArray<float>::full(queue, {rows, length}, 1);
    const DeviceArray<Complex> spectrum{context, {rows, length / 2 + 1}};
    const DeviceArray<float> image{context, {rows, length}};
#include "snippets/fft_1.inc"
    CHECK(std::abs(image.get(queue)(0, 3) - 16) < 1e-4);

#include "snippets/fft_2.inc"
    CHECK(std::abs(forward.array<Complex>("dest").get(queue)(1, 0) - 8.0F) < 1e-4);
}

DEVICE_TEST("the manual's sequence runs, and is replayed", "[manual]") {
    const std::vector values(100, 1.0F);
#include "snippets/operations_1.inc"
    CHECK(download(pipeline.array<float>("data")) == std::vector(100, 4.0F));
#include "snippets/operations_2.inc"
    CHECK(download(pipeline.array<float>("data")) == std::vector(100, 3004.0F));
}

DEVICE_TEST("the manual's recording replays on each chunk", "[manual]") {
    const yoke::DeviceArray<float> ring{context, {4, 2, 16}};
    for (int chunk = 0; chunk != 4; ++chunk) ring.view(chunk).set(queue, std::vector(32, static_cast<float>(chunk)));
    const yoke::DeviceArray<Complex> spectra{context, {2, 9}};
    const auto power = upload(std::vector(9, 0.0F));
#include "snippets/recordings_1.inc"
    CHECK(std::abs(download(power).front() - 16 * 16 * (1 + 4 + 9)) < 0.01F);
}

DEVICE_TEST("the manual's tuned kernel runs once", "[manual]") {
    constexpr auto source = R"(
        KERNEL void accumulate(GLOBAL float* total, GLOBAL const float* step, int n) {
            if (get_global_id(0) < n) total[get_global_id(0)] += step[get_global_id(0)];
        })";
    const int n = 1001;
    const auto total = upload(std::vector(n, 1.0F));
    const auto step = upload(std::vector(n, 2.0F));
#include "snippets/tuning_1.inc"
    CHECK(download(total) == std::vector(n, 3.0F));
}

TEST_CASE("the manual's search runs", "[manual]") {
    const auto score = [](const yoke::Config& config) {
        return std::abs(config.get<int>("block") - 128) + config.get<int>("unroll");
    };
#include "snippets/search_1.inc"
    CHECK(result.best == yoke::Config{{"block", 128}, {"unroll", 1}});
}

DEVICE_TEST("the manual's flagger runs", "[manual]") {
    const yoke::HostArray<Complex> host_vis{{200, 3}};
    std::ranges::generate_n(host_vis.data(), host_vis.size(),
                            [&] { return 10 + static_cast<float>(random.between(0, 99)) / 100; });
    host_vis(50, 1) = 1000;
    const yoke::HostArray<std::uint8_t> host_flags{host_vis.shape()};
    const auto vis = DeviceArray<Complex>::copy_of(queue, host_vis);
#include "snippets/rfi-flagger_1.inc"
    CHECK(host_flags(50, 1) == 1);
    CHECK(host_flags(150, 1) == 0);
    CHECK(download(flags) == host_flags.to_vector());
}

TEST_CASE("the manual's filter chooses a device", "[manual][float64]") {
#include "snippets/devices_1.inc"
    CHECK(precise.device() == yoke::default_device());
}

DEVICE_TEST("the manual's views and halos are copied", "[manual]") {
#include "snippets/arrays_1.inc"
    CHECK(column.to_vector() == std::vector<float>{1, 3});
#include "snippets/arrays_2.inc"
    CHECK(download(field.whole().view(1)) == std::vector<float>{7, 7, 7, 7, 7, 7, 0});
}

DEVICE_TEST("the manual's texture is sampled", "[manual][textures]") {
    const auto ends = upload<float>({2, 6});
    const auto out = poisoned<float>(1);
#include "snippets/arrays_3.inc"
    CHECK(download(out)[0] == 4);
}

DEVICE_TEST("the manual's buffer is adopted", "[manual]") {
    const auto x = upload<float>({1, 2});
#include "snippets/interop_1.inc"
    queue.zero(adopted);
    CHECK(download(x) == std::vector<float>{0, 0});
}

DEVICE_TEST("the manual's first kernel runs", "[manual]") {
    const int n = 5;
    const auto in = upload<float>({0, 2, 4, 8, 16});
    const auto out = poisoned<float>(n);
#include "snippets/kernels_1.inc"
    CHECK(download(out) == std::vector<float>{2, 4, 8, 9, 10});
}

DEVICE_TEST("the manual's kernel with sub-groups runs", "[manual][wide-groups]") {
    std::vector values(128, 2.5F);
    values[3] = values[100] = -300;
    const auto x = upload(values);
    const auto out = poisoned<std::int8_t>(128);
    const auto clipped = upload(std::vector{0});
#include "snippets/kernels_2.inc"
    std::vector<std::int8_t> expected(128, 2);
    expected[3] = expected[100] = -128;
    CHECK(download(out) == expected);
    CHECK(download(clipped)[0] == 2);
}

DEVICE_TEST("the manual's kernel with views runs", "[manual]") {
    const auto matrix = DeviceArray<float>::full(queue, {3, 2}, 10);
    const auto amounts = upload<float>({1, 2});
#include "snippets/kernels_3.inc"
    CHECK(download(matrix) == std::vector<float>{11, 12, 11, 12, 11, 12});
}
