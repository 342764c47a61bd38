// What statements offer besides functions and reductions: indices, casts, the user's code, float16 and explanations.
#include "conformance/model.hpp"

#include <bit>
#include <cmath>

namespace {

using yoke::eval;
using yoke::Float16;
using yoke::Slice;

struct Stating : test::Modelling {
    template <typename T>
    std::vector<T> values_of(const yoke::Expression& value) const {
        CHECK(value.dtype().name() == yoke::dtype<T>.name());
        return download(eval<T>(queue, value));
    }
};

}  // namespace

TEST_CASE_METHOD(Stating, "arange and linspace count as NumPy's do", "[statements]") {
    using yoke::arange;
    using yoke::linspace;
    CHECK(values_of<std::int64_t>(arange(3)) == std::vector<std::int64_t>{0, 1, 2});
    CHECK(values_of<std::uint8_t>(arange<std::uint8_t>(255, -1, -100)) == std::vector<std::uint8_t>{255, 155, 55});
    CHECK(values_of<std::int64_t>(arange(INT64_MIN, INT64_MAX, INT64_MAX)) ==
          std::vector{INT64_MIN, -1L, INT64_MAX - 1});
    CHECK(values_of<float>(arange<float>(1, 2, 0.25)) == std::vector<float>{1, 1.25, 1.5, 1.75});
    CHECK(values_of<float>(linspace<float>(2, 3, 4, false)) == std::vector<float>{2, 2.25, 2.5, 2.75});
    CHECK(values_of<float>(linspace<float>(0.1, 0.7, 8)).back() == 0.7F);
    CHECK(values_of<float>(linspace<float>(5, 9, 1)) == std::vector{5.0F});
    CHECK(std::abs(values_of<float>(linspace<float>(-1000, 1, 10011))[10001] - 0.1) < 2e-8);
    CHECK(values_of<int>(expand_dims(arange<int>(2), 1) * 10 + arange<int>(3)) == std::vector{0, 1, 2, 10, 11, 12});
    CHECK(arange(5, 2).shape() == yoke::Shape{0});
    CHECK(arange(0, 0.3, 0.1).shape() == yoke::Shape{3});
    CHECK(arange(0.5).dtype() == yoke::dtype<double>);
    CHECK_FAILS(InvalidArgument, "in steps of 0", arange(0, 1, 0));
    CHECK_FAILS(InvalidArgument, "128 does not fit int8", arange<std::int8_t>(129));
    CHECK_FAILS(InvalidArgument, "0.5 does not fit int32", arange<int>(0, 1.25, 0.5));
    CHECK_FAILS(InvalidArgument, "negative extent", linspace(0, 1, -1));
    CHECK_FAILS(InvalidArgument, "cannot get a new axis 2", expand_dims(arange(2), 2));
}

TEST_CASE_METHOD(Stating, "rolls and shifts move any expression, also in place", "[statements]") {
    const auto x = upload<int>({0, 1, 2, 3, 4, 5}).reshape({2, 3});
    CHECK(values_of<int>(fftshift(x)) == std::vector{5, 3, 4, 2, 0, 1});
    CHECK(values_of<int>(ifftshift(x * 2, {-1})) == std::vector{2, 4, 0, 8, 10, 6});
    CHECK(values_of<int>(roll(expand_dims(amax(x, 0), 1), -4, 0) + 0) == std::vector{4, 5, 3});
    CHECK(kernels_of(sum(fftshift(x) * x, 1)) == 1);
    yoke::on(queue, x) = roll(x, INT64_MIN, 1);
    CHECK(download(x) == std::vector{2, 0, 1, 5, 3, 4});
    CHECK_FAILS(InvalidArgument, "there is no axis 2 in the shape (2, 3)", roll(x, 1, 2));
}

TEST_CASE_METHOD(Stating, "rolls of rolls cost no more than one, and make stencils", "[statements]") {
    const auto x = eval<int>(queue, yoke::arange(35)).reshape({5, 7});
    yoke::Expression rolled = x;
    for (int times = 0; times != 100; ++times) rolled = roll(rolled, 1, times % 2);
    CHECK(values_of<int>(roll(expand_dims(rolled, 1), -1, 2)) == download(x));

    yoke::Expression neighbours = 0;
    for (int i = 0; i != 25; ++i) neighbours = neighbours + roll(roll(x, i / 5 - 2, 0), i % 5 - 2, 1);
    CHECK(values_of<int>(neighbours)[17] == 25 * 17);
}

TEST_CASE_METHOD(Stating, "sines and cosines are right for floats of every size", "[statements]") {
    // These are very near to multiples of a right angle.
    std::vector angles{0x1.f37c8ap95F, 0x1.f9cbe2p7F, 3.14159265F, -1.57079633F};
    for (const unsigned bits : random.values<unsigned>(5000)) angles.push_back(std::bit_cast<float>(bits));
    std::erase_if(angles, [](float angle) { return !std::isnormal(angle); });
    const auto x = upload(angles);
    const auto near = [](double exact, float got) { return std::abs(got - exact) <= 0x1p-20 * std::abs(exact); };
    CHECK(std::ranges::equal(angles, values_of<float>(sin(x)), near, [](double angle) { return std::sin(angle); }));
    CHECK(std::ranges::equal(angles, values_of<float>(cos(x)), near, [](double angle) { return std::cos(angle); }));
}

// Some drivers count a compiler's warnings on the program's standard error.
TEST_CASE_METHOD(Stating, "a statement's kernels compile without a warning", "[statements]") {
    const auto x = yoke::DeviceArray<float>{context, {33, 33}};
    const auto y = yoke::DeviceArray<float>{context, {33, 33}};
    for (const yoke::Expression& value : {x + x, x.permute({1, 0}) + 1, x - mean(x, 1, yoke::keepdims)}) {
        const std::string source = yoke::on(queue, y).explain(value).at(0).source;
        const std::string log = context.compile(source, {.sub_groups = true}).log();
        CAPTURE(log);
        CHECK(log.find("warning:") == std::string::npos);
    }
}

TEST_CASE_METHOD(Stating, "round_cast rounds and saturates", "[statements][saturated-bytes]") {
    const auto x = upload<float>({0.5, 1.5, -2.5, 126.6F, 300, -INFINITY, NAN});
    CHECK(values_of<std::int8_t>(yoke::round_cast<std::int8_t>(x)) ==
          std::vector<std::int8_t>{0, 2, -2, 127, 127, -128, 0});
    CHECK(values_of<std::uint8_t>(yoke::round_cast<std::uint8_t>(upload<int>({-5, 7, 256}))) ==
          std::vector<std::uint8_t>{0, 7, 255});
    CHECK_FAILS(InvalidArgument, "gives integers, not float32", round_cast(x, yoke::dtype<float>));
    CHECK_FAILS(InvalidArgument, "does not take complex64", yoke::round_cast<int>(make_complex(x, x)));
}

TEST_CASE_METHOD(Stating, "integers compare exactly, whatever their types", "[statements][widened-comparison]") {
    const auto bytes = upload<std::uint8_t>({0, 255});
    CHECK(values_of<bool>((bytes < 300) & (-1 < bytes) & (bytes != 256)) == std::vector{true, true});
    CHECK(values_of<std::uint8_t>(clip(bytes, -7, 1000)) == std::vector<std::uint8_t>{0, 255});
    const auto signed_ones = upload<std::int64_t>({-1, INT64_MAX - 1, INT64_MAX});
    const auto unsigned_ones = upload<std::uint64_t>({UINT64_MAX, INT64_MAX, INT64_MAX});
    CHECK(values_of<std::int64_t>((signed_ones < unsigned_ones) * 10 + (unsigned_ones == signed_ones) +
                                  100 * (signed_ones < UINT64_MAX)) == std::vector<std::int64_t>{110, 110, 101});
}

TEST_CASE_METHOD(Stating, "a custom expression has each operand in its own type", "[statements]") {
    const auto x = upload<std::uint32_t>({1, 6});
    CHECK(values_of<float>(yoke::custom<float>("bit_reverse(a) / 65536 * b + sizeof(c) // why", x, 0.5F, short{1})) ==
          std::vector<float>{16386, 12290});
    CHECK(values_of<std::int64_t>(sum(yoke::custom<bool>("a & 4", x)) + yoke::custom<int>("7")) ==
          std::vector<std::int64_t>{8});
    CHECK_FAILS(CompileError, "mistake", eval(queue, yoke::custom<int>("mistake", x)));
    CHECK_FAILS(InvalidArgument, "9 operands, and the limit is 8", yoke::custom<int>("a", x, x, x, x, x, x, x, x, x));
}

TEST_CASE_METHOD(Stating, "float16 converts as on the host, in statements and in the dialect", "[statements]") {
    // Every float16, and the floats at and round the middle between it and the next.
    std::vector<Float16> halves;
    std::vector<float> floats;
    for (unsigned bits = 0; bits != 65536; ++bits) {
        const float own = halves.emplace_back(std::bit_cast<Float16>(static_cast<std::uint16_t>(bits)));
        const float middle = bits % 32768 == 0x7bff
                                 ? std::copysign(65520.0F, own)
                                 : (own + std::bit_cast<Float16>(static_cast<std::uint16_t>(bits + 1))) / 2;
        floats.insert(floats.end(),
                      {own, middle, std::nextafter(middle, 0.0F), std::nextafter(middle, 2 * middle), own * 1000});
    }
    const auto same = [](float a, float b) {
        return std::isnan(a) ? std::isnan(b) : std::bit_cast<unsigned>(a) == std::bit_cast<unsigned>(b);
    };
    const auto rounds_to = [&](float value, Float16 got) { return same(Float16{value}, got); };
    CHECK(std::ranges::equal(download(eval<float>(queue, upload(halves))), halves, same));
    CHECK(std::ranges::equal(floats, download(eval<Float16>(queue, upload(floats))), rounds_to));

    const auto source = R"(
        #include <yoke/device/float16.h>
        KERNEL void convert(GLOBAL const float* in, GLOBAL float16_t* out, GLOBAL float* back, float16_t one) {
            const size_t i = get_global_id(0);
            out[i] = to_float16(in[i]);
            back[i] = from_float16(out[i]) * from_float16(one);
        })";
    for (const yoke::Defines& defines : {yoke::Defines{}, yoke::Defines{{"YOKE_NO_INSTRUCTIONS", 1}}}) {
        const yoke::Kernel convert = context.compile(source, {.defines = defines}).kernel("convert");
        const auto out = poisoned<Float16>(floats.size());
        const auto back = poisoned<float>(floats.size());
        queue.launch(convert, {{floats.size()}, {32}}, upload(floats), out, back, Float16{1});
        CHECK(std::ranges::equal(floats, download(out), rounds_to));
        CHECK(std::ranges::equal(download(back), download(out), same));
        CHECK_FAILS(InvalidArgument, "must be an array of float16",
                    queue.launch(convert, {{1}, {1}}, back, poisoned<short>(1), back, Float16{1}));
    }
}

TEST_CASE_METHOD(Stating, "float16 is computed in float32", "[statements]") {
    const auto x = yoke::DeviceArray<Float16>::full(queue, {100'000}, Float16{300});
    CHECK(values_of<Float16>(mean(x * x / 600))[0] == 150);
    CHECK(std::isinf(float{values_of<Float16>(yoke::cast<Float16>(x * x) / 600)[0]}));
    const auto edges = eval<Float16>(queue, upload<float>({1, -1, 0, 2047, INFINITY, 0x1p-24F}));
    CHECK(download(eval<float>(queue, eval(queue, nextafter(edges, 0.5)))) ==
          std::vector<float>{1 - 0x1p-11F, 0x1p-11F - 1, 0x1p-24F, 2046, 65504, 0x1p-23F});
    CHECK(values_of<Float16>(nextafter(edges, 2) - edges)[0] == 0x1p-10F);
    CHECK(values_of<float>(nextafter(upload<float>({1}), -2)) == std::vector{1 - 0x1p-24F});
    CHECK_FAILS(InvalidArgument, "float16, which has no percentiles",
                yoke::percentile5(queue, x.reshape({1, -1}), x.view(Slice{0, 5}).reshape({5, 1})));
}

TEST_CASE_METHOD(Stating, "the float after 0 is the least subnormal one", "[statements][subnormals]") {
    CHECK(values_of<float>(nextafter(upload<float>({0}), -2)) == std::vector{-0x1p-149F});
}

TEST_CASE_METHOD(Stating, "float64 is rounded to float16 only once", "[statements][float64]") {
    const auto x = upload<double>({1 + 0x1p-11 + 0x1p-30, 0x1p-30 - 1 - 0x3p-11, 1 + 0x1p-11, 1e300, -1e-300});
    CHECK(download(eval<float>(queue, yoke::cast<Float16>(x))) ==
          std::vector<float>{1 + 0x1p-10F, -1 - 0x1p-10F, 1, INFINITY, 0});
}

TEST_CASE_METHOD(Stating, "the parts of complex numbers, and windows, are views that statements use", "[statements]") {
    using Complex = std::complex<float>;
    const auto z = upload<Complex>({{1, 2}, {3, 4}});
    yoke::on(queue, z.imag()) = z.real() * 10;
    yoke::on(queue, z.real()) += z.imag();
    CHECK(download(z) == std::vector<Complex>{{11, 10}, {33, 30}});

    const auto signal = upload<int>({1, 2, 4, 8, 16});
    const auto windows = signal.sliding_windows(3);
    CHECK(download(windows) == std::vector{1, 2, 4, 2, 4, 8, 4, 8, 16});
    CHECK(values_of<std::int64_t>(sum(windows * upload<int>({1, 0, -1}), 1)) == std::vector<std::int64_t>{-3, -6, -12});
    CHECK_FAILS(InvalidArgument, "repeats its elements along axis 1", yoke::on(queue, windows) = 1);
    CHECK_FAILS(InvalidArgument, "repeat or interleave", windows.zero(queue));
}

TEST_CASE_METHOD(Stating, "long rows of bytes can meet a column of wider elements, transposed or not", "[statements]") {
    constexpr int side = 256;
    const auto bytes = upload(random.values<std::uint8_t>(side * side)).reshape({side, side});
    const std::vector<float> signs = random.values<float>(side);
    for (const auto& view : {bytes, bytes.permute({1, 0})}) {
        std::vector<std::uint8_t> expected = download(view);
        for (std::size_t i = 0; i != expected.size(); ++i) expected[i] = signs[i / side] > 0 ? expected[i] : 0;
        const auto dest = poisoned<std::uint8_t>(expected.size()).reshape({side, side});
        yoke::on(queue, dest) = where(upload(signs).reshape({side, 1}) > 0, view, 0);
        CHECK(download(dest) == expected);
    }
}

TEST_CASE_METHOD(Stating, "sliding windows can be copied, transposed and transformed", "[statements][fft]") {
    const yoke::DeviceArray<std::complex<float>> signal{context, {3000}};
    test::randomise(*this, signal);
    const auto windows = signal.sliding_windows(64).view(Slice{.step = 16});
    const auto dense = yoke::DeviceArray<std::complex<float>>::copy_of(queue, windows);
    CHECK(download(dense) == signal.get(queue).sliding_windows(64).view(Slice{.step = 16}).to_vector());
    CHECK(download(windows) == download(dense));

    const yoke::DeviceArray<std::complex<float>> turned{context, {64, windows.shape()[0]}};
    yoke::transpose(queue, windows, turned);
    CHECK(download(turned) == download(dense.permute({1, 0})));

    const yoke::DeviceArray<std::complex<float>> spectra{context, dense.shape()};
    yoke::fft(queue, windows, spectra, {.axes = 1});
    yoke::fft(queue, dense, dense, {.axes = 1});
    CHECK(values_of<float>(amax(abs(spectra - dense)))[0] < 1e-4);
}

TEST_CASE_METHOD(Stating, "explain gives each kernel and its source, and runs none", "[statements]") {
    const auto x = upload<float>({1, 2, 3, 4}).reshape({2, 2});
    const auto kernels = yoke::on(queue, x).explain(x.permute({1, 0}) - sum(x, 1) - sum(x));
    REQUIRE(kernels.size() == 3);
    CHECK(kernels[0].name == "reduction");
    CHECK(kernels[0].summary ==
          "writes float32 (2,), with 1 reduction over the axes (1,) of (2, 2); reads float32 (2, 2)");
    CHECK(kernels[2].name == "copy");
    CHECK(context.compile(kernels[0].source, {.sub_groups = true}).kernel_names() ==
          std::vector<std::string>{"reduction"});
    CHECK(download(x) == std::vector<float>{1, 2, 3, 4});
}

TEST_CASE_METHOD(Stating, "a statement that is known follows its numbers, its offsets and its overlaps",
                 "[statements]") {
    const yoke::DeviceArray<unsigned> x{context, {6, 256}};
    const yoke::DeviceArray<unsigned> other{context, x.shape()};
    std::vector<unsigned> expected = random.values<unsigned>(x.size());
    const std::vector<unsigned> others = random.values<unsigned>(x.size());
    x.set(queue, expected);
    other.set(queue, others);
    const auto flat = x.reshape({-1});
    for (int round = 0; round != 200; ++round) {
        const bool own = random.one_in(2);
        const int to = 128 * random.between(0, 9);
        const int from = 128 * random.between(0, 9);
        const auto factor = random.between(0U, 99);
        yoke::on(queue, flat.view(Slice{to, to + 200})) +=
            (own ? flat : other.reshape({-1})).view(Slice{from, from + 200}) * factor;
        const std::vector<unsigned> before = own ? expected : others;
        for (std::size_t i = 0; i != 200; ++i)
            expected[static_cast<std::size_t>(to) + i] += before[static_cast<std::size_t>(from) + i] * factor;
        if (round == 100) context.trim();
    }
    CHECK(download(x) == expected);

    yoke::on(queue, x) = other;
    const yoke::DeviceArray<unsigned> foreign{yoke::Context{context.device()}, x.shape()};
    CHECK_FAILS(InvalidArgument, "an operand belongs to another context", yoke::on(queue, x) = foreign);
}
