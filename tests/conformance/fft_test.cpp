#include "conformance/fft_check.hpp"
#include "conformance/fixture.hpp"

#include <future>

namespace {

using test::Extents;
using test::FftArray;
using test::FftPair;
using Layout = FftArray::Layout;
using Complex = std::complex<float>;

constexpr yoke::DType c64 = yoke::dtype<Complex>;
constexpr yoke::DType f32 = yoke::dtype<float>;
constexpr double allowed_error = 5e-5;

struct Transforming : OnDevice {
    void check(const char* type, const Extents& shape, const yoke::FftOptions& options, Layout layout) {
        CAPTURE(type, shape, options.axes, options.inverse, static_cast<int>(layout));
        CHECK(test::fft_error(queue, random, yoke::DType::parse(type), shape, options, layout) < 1);
    }

    void check_both_ways(const char* type, const Extents& shape, int axes, Layout layout) {
        for (const bool inverse : {false, true}) check(type, shape, {axes, inverse}, layout);
    }

    /// The largest error in an array on the device, as `FftArray::error` has it.
    double error_in(const yoke::Array& array, const test::Values& expected) {
        const FftArray copy{queue, random, array.dtype(), {array.shape().begin(), array.shape().end()}, Layout::dense};
        queue.copy(array, copy.view());
        return copy.error(expected);
    }

    yoke::Array holding(yoke::DType dtype, const Extents& shape, const test::Values& values) {
        FftArray array{queue, random, dtype, shape, Layout::dense};
        array.set(values);
        return array.view();
    }

    /// Transforms in place a few rows that are repeated to make more than this many elements.
    void check_repeated(std::int64_t elements) {
        const Extents rows{3, 64};
        const FftPair pair{random, false, rows, 1};
        const std::int64_t count = elements / (rows[0] * rows[1]) + 1000;
        const yoke::Array data{context, c64, {count, rows[0], rows[1]}};
        queue.copy(holding(c64, rows, pair.signal).broadcast_to(data.shape()), data);
        yoke::fft(queue, data, data);
        for (std::int64_t index = count - 1; index >= 0; index -= count / 101) {
            CAPTURE(index);
            CHECK(error_in(data.view(index), pair.spectrum) < allowed_error);
        }
    }
};

}  // namespace

#define FFT_TEST(...) TEST_CASE_METHOD(Transforming, __VA_ARGS__)

FFT_TEST("fft is right for complex and real rows", "[fft]") {
    check_both_ways("c64", {5, 12}, 1, Layout::dense);
    check_both_ways("f32", {4, 30}, 1, Layout::padded);
    check_both_ways("f32", {3, 15}, 1, Layout::dense);
    check("c64", {3, 17}, {}, Layout::padded);
}

FFT_TEST("fft is right over several axes", "[fft]") {
    check("c64", {2, 3, 4, 5}, {.axes = 3}, Layout::padded);
    check_both_ways("f32", {2, 6, 9}, 2, Layout::padded);
}

FFT_TEST("fft is right in double precision", "[fft][float64]") {
    check("c128", {2, 6, 10}, {.axes = 2, .inverse = true}, Layout::padded);
    check_both_ways("f64", {3, 14}, 1, Layout::dense);
}

FFT_TEST("fft takes any view", "[fft]") {
    for (int round = 0; round < 3; ++round) check_both_ways("c64", {5, 12}, 1, Layout::any);
    for (int round = 0; round < 2; ++round) check_both_ways("f32", {3, 1, 15}, 1, Layout::any);
}

FFT_TEST("fft handles axes of length 1 and empty batches", "[fft]") {
    check_both_ways("c64", {7, 1, 1}, 2, Layout::padded);
    check_both_ways("c64", {5, 1, 12, 1}, 3, Layout::dense);
    check_both_ways("f32", {5, 12, 1}, 2, Layout::dense);
    check_both_ways("f32", {6, 1}, 1, Layout::padded);
    CHECK_NOTHROW(yoke::fft(queue, yoke::Array{context, f32, {0, 8}}, yoke::Array{context, c64, {0, 5}}));
}

FFT_TEST("fft is right for a real row that no work-group can hold", "[fft][large]") {
    check_both_ways("f32", {1 << 18}, 1, Layout::dense);
    check("f32", {3 * 3 * 3 * 5 * 5 * 7 * 7 * 7}, {.inverse = true}, Layout::dense);
}

FFT_TEST("fft is right for a row that would fit a CPU's local memory, but not its stack", "[fft]") {
    check("c64", {1 << 17}, {}, Layout::dense);
}

FFT_TEST("fft is right for many lengths, types and layouts", "[fft][gpu]") {
    const std::vector<std::pair<Extents, int>> cases{
        {{70001, 2}, 1},   {{3, 509}, 1},       {{5, 4096}, 1},   {{2, 4099}, 1},    {{3, 15625}, 1},
        {{2, 65536}, 1},   {{2, 17, 19}, 2},    {{5005, 6}, 2},   {{3, 1031, 4}, 2}, {{2, 64, 64}, 2},
        {{2, 3, 8192}, 2}, {{2, 9, 16, 23}, 3}, {{32, 32, 32}, 3}};
    for (const auto& [shape, axes] : cases) {
        check("c64", shape, {axes, random.one_in(2)}, Layout::padded);
        check_both_ways("f32", shape, axes, random.pick<Layout>({Layout::dense, Layout::padded}));
        check(random.pick<const char*>({"f64", "c128"}), shape, {axes, random.one_in(2)}, Layout::padded);
    }
}

FFT_TEST("fft is right for a batch whose slowest axis is long and awkward", "[fft]") {
    check_both_ways("c64", {3, 521, 3, 2}, 3, Layout::padded);
    check_both_ways("f32", {2, 521, 3, 2}, 3, Layout::dense);
}

FFT_TEST("fft is right with an awkward length on each axis in turn", "[fft][gpu]") {
    for (const std::int64_t length : {131, 257, 1031, 2 * 2063}) {
        for (int axes = 1; axes <= 3; ++axes) {
            for (int long_axis = 1; long_axis <= axes; ++long_axis) {
                Extents shape{random.between<std::int64_t>(2, 3)};
                for (int axis = 1; axis <= axes; ++axis)
                    shape.push_back(axis == long_axis ? length : random.between<std::int64_t>(2, 5));
                check(random.pick<const char*>({"c64", "f32", "c128", "f64"}), shape, {axes, random.one_in(2)},
                      random.pick<Layout>({Layout::dense, Layout::padded}));
            }
        }
    }
}

// cuFFT makes no such promise.
FFT_TEST("a NaN in one real row stays out of the others", "[fft][opencl]") {
    FftPair pair{random, true, {4, 30}, 1};
    pair.signal.back() = NAN;
    const yoke::Array spectrum{context, c64, {4, 16}};
    yoke::fft(queue, holding(f32, {4, 30}, pair.signal), spectrum);
    pair.spectrum.resize(std::size_t{3} * 16);
    CHECK(error_in(spectrum.view(yoke::Slice{0, 3}), pair.spectrum) < allowed_error);
}

FFT_TEST("fft splits a large batch", "[fft][large]") {
    check_repeated(std::int64_t{1} << 27U);
}

FFT_TEST("fft is right past 2^31 elements", "[fft][gpu][large]") {
    check_repeated(std::int64_t{1} << 31U);
    context.trim();
}

FFT_TEST("fft works in place, and between arrays that overlap", "[fft]") {
    const FftPair pair{random, false, {5, 12}, 1};
    const yoke::Buffer buffer{context, 200 * sizeof(Complex)};
    const yoke::Array src{buffer, c64, {5, 12}, {.offset = 61}};
    for (const int offset : {0, 2, 60, 61, 73, 120, 121}) {
        CAPTURE(offset);
        const yoke::Array dest{buffer, c64, {5, 12}, {.offset = offset}};
        queue.copy(holding(c64, {5, 12}, pair.signal), src);
        yoke::fft(queue, src, dest);
        CHECK(error_in(dest, pair.spectrum) < allowed_error);
    }

    const FftPair real{random, true, {3, 15}, 1};
    const yoke::Array signal{buffer, f32, {3, 15}, {.offset = 1}};
    const yoke::Array spectrum{buffer, c64, {3, 8}};
    queue.copy(holding(f32, {3, 15}, real.signal), signal);
    yoke::fft(queue, signal, spectrum);
    CHECK(error_in(spectrum, real.spectrum) < allowed_error);
    yoke::fft(queue, spectrum, signal, {.inverse = true});
    CHECK(error_in(signal, real.inverse) < allowed_error);
}

FFT_TEST("fft works on shared memory, but not while the host has it", "[fft][shared]") {
    const FftPair pair{random, false, {5, 12}, 1};
    const yoke::Array data{context, c64, {5, 12}, {.memory = yoke::Memory::shared}};
    queue.copy(holding(c64, {5, 12}, pair.signal), data);
    yoke::fft(queue, data, data);
    CHECK(error_in(data, pair.spectrum) < allowed_error);
    const yoke::Array open = data.host_access(queue);
    CHECK_FAILS(InvalidArgument, "src is shared memory whose host access is still open", yoke::fft(queue, data, data));
}

FFT_TEST("threads share a plan, which a trim can drop while it is in use", "[fft]") {
    const auto work = [this](std::uint64_t seed) {
        const yoke::CommandQueue own{context};
        test::Random values{seed};
        double worst = 0;
        for (int i = 0; i < 50; ++i) worst = std::max(worst, fft_error(own, values, c64, {5, 12}, {}, Layout::dense));
        return worst;
    };
    std::array results{std::async(std::launch::async, work, 1U), std::async(std::launch::async, work, 2U)};
    CHECK(work(3) < 1);
    context.trim();
    for (std::future<double>& result : results) CHECK(result.get() < 1);
}

FFT_TEST("Fft has slots for both ends and for scratch", "[fft]") {
    const Extents shape{3, 70};
    const FftPair pair{random, true, shape, 1};
    yoke::Fft forward{queue, f32, c64, yoke::Shape{shape}};
    CHECK(forward.slot_names() == std::vector<std::string>{"src", "dest", "scratch"});
    CHECK(forward.slot("dest").shape() == yoke::Shape{3, 36});
    forward.allocate();
    queue.copy(holding(f32, shape, pair.signal), forward.array("src"));
    forward.run();
    CHECK(error_in(forward.array("dest"), pair.spectrum) < allowed_error);

    yoke::Fft inverse{queue, c64, f32, yoke::Shape{shape}, {.inverse = true}};
    inverse.bind("src", forward.array("dest"));
    inverse.run();
    CHECK(error_in(inverse.array("dest"), pair.inverse) < allowed_error);
}

FFT_TEST("Fft works in its scratch slot", "[fft][large]") {
    const Extents shape{1 << 18};
    const FftPair pair{random, false, shape, 1};
    yoke::Fft operation{queue, c64, c64, yoke::Shape{shape}, {.inverse = true}};
    operation.bind("src", holding(c64, shape, pair.spectrum));
    operation.allocate();
    const auto scratch = operation.array<std::uint8_t>("scratch");
    scratch.zero(queue);
    operation.run();
    CHECK(error_in(operation.array("dest"), pair.inverse) < allowed_error);
    // VkFFT needs some for a row that does not fit in local memory. Whether cuFFT does is its own affair.
    if (info.backend == "opencl" && operation.array("src").bytes() > info.limits.local_memory) {
        CHECK(std::ranges::count(download(scratch), 0) < scratch.size() / 2);
    }
}

FFT_TEST("fft refuses what does not fit", "[fft]") {
    const yoke::Array real{context, f32, {4, 8}};
    const yoke::Array whole{context, c64, {4, 8}};
    const yoke::Array half{context, c64, {4, 5}};
    CHECK_FAILS(InvalidArgument, "dest must have the shape (4, 5), but has the shape (4, 8)", fft(queue, real, whole));
    CHECK_FAILS(InvalidArgument, "src must have the shape (4, 5)", fft(queue, whole, real, {.inverse = true}));
    CHECK_FAILS(InvalidArgument, "forward transform must be complex64, but is float32", fft(queue, half, real));
    CHECK_FAILS(InvalidArgument, "src of an inverse must be complex64", fft(queue, real, half, {.inverse = true}));
    CHECK_FAILS(InvalidArgument, "but is int32", fft(queue, real.reinterpret(yoke::dtype<int>), half));
    CHECK_FAILS(InvalidArgument, "axes must be from 1 to 3, but is 0", fft(queue, whole, whole, {.axes = 0}));
    CHECK_FAILS(InvalidArgument, "src must have at least 3 axes", fft(queue, whole, whole, {.axes = 3}));
    CHECK_FAILS(InvalidArgument, "at least 1 long", yoke::Fft(queue, c64, c64, {4, 0}));
    CHECK_FAILS(InvalidArgument, "dest repeats", fft(queue, whole, whole.view(0).broadcast_to({4, 8})));
    CHECK_FAILS(InvalidArgument, "src must be in the device's memory", fft(queue, yoke::Array{c64, {4, 8}}, whole));
    const yoke::Array foreign{yoke::Context{context.device()}, c64, {4, 8}};
    CHECK_FAILS(InvalidArgument, "dest belongs to another context", fft(queue, whole, foreign));
}

FFT_TEST("fft stays within small arrays", "[fft][simulated]") {
    check("c64", {5, 12}, {}, Layout::dense);
    check_both_ways("f32", {3, 15}, 1, Layout::dense);
    check("f32", {6, 1}, {.inverse = true}, Layout::padded);
}
