#include "conformance/lines.hpp"
#include "support/host_stream.hpp"

#include <numeric>

namespace {

using test::HostStream;
using yoke::DeviceArray;
using RawBits = std::vector<std::uint64_t>;

struct Drawing : test::WithLines {
    template <typename T, typename... Arguments>
    std::vector<T> drawn(const yoke::RandomStream& stream,
                         void (yoke::RandomStream::*draw)(const yoke::CommandQueue&, const yoke::Array&, Arguments...)
                             const,
                         std::size_t count, std::type_identity_t<Arguments>... arguments) {
        const auto dest = poisoned<T>(count);
        (stream.*draw)(queue, dest, arguments...);
        return download(dest);
    }

    template <typename Next>
    static auto generated(std::size_t count, const Next& next) {
        std::vector<decltype(next())> values(count);
        std::ranges::generate(values, next);
        return values;
    }

    /// Kolmogorov's statistic, which passes 2.2 once in ten thousand times.
    template <typename T, typename Distribution>
    static double misfit(std::vector<T> values, const Distribution& share_below) {
        std::ranges::sort(values);
        const auto count = static_cast<double>(values.size());
        double most = 0;
        for (std::size_t i = 0; i != values.size(); ++i)
            most =
                std::max(most, std::abs(share_below(static_cast<double>(values[i])) - static_cast<double>(i) / count));
        return most * std::sqrt(count);
    }
};

using Stream = yoke::RandomStream;

}  // namespace

TEST_CASE_METHOD(Drawing, "a stream gives NumPy's numbers, call after call", "[random][float64]") {
    // From NumPy 2.4's Generator(Philox(key=seed)).
    const Stream stream{context, 0xfedcba9876543210};
    CHECK(drawn<std::uint64_t>(stream, &Stream::bits, 3) ==
          RawBits{0x7ad24d684e8f1ae8, 0x55390ccbfc4fcfad, 0x52e2440572c2a2ac});
    CHECK(drawn<float>(stream, &Stream::uniform, 3, 0, 1) == std::vector{0x1.7a4a98p-3F, 0x1.d84078p-1F, 0x1.443ep-4F});
    CHECK(drawn<double>(stream, &Stream::uniform, 2, 0, 1) == std::vector{0x1.5a2a63512ae06p-1, 0x1.9a39eb85fc6f0p-2});
    CHECK(drawn<std::uint32_t>(stream, &Stream::bits, 2) == std::vector{0xb23e6db7U, 0xd182d308U});
    CHECK(drawn<double>(stream, &Stream::uniform, 2, -0.3, 1.9) ==
          std::vector{0x1.8c3d11cdbfca5p+0, 0x1.8aacd6eaafedcp-3});

    const Stream far{context, 7};
    far.skip(queue, std::uint64_t{4} << 40U);
    CHECK(drawn<std::uint64_t>(far, &Stream::bits, 1) == RawBits{0x7f4c117eb4f27e28});
}

TEST_CASE_METHOD(Drawing, "draws and skips of any size follow one stream", "[random][simulated]") {
    const Stream stream{context, 99};
    HostStream host{99};
    for (int call = 0; call != 24; ++call) {
        const auto count = random.pick<std::size_t>({0, 1, 1, 2, 7, 8, 1025, 5001, 9003});
        CAPTURE(call, count);
        const bool skips = random.one_in(4);
        if (random.one_in(3)) {
            const RawBits expected = generated(count, [&] { return host.word(); });
            skips ? stream.skip(queue, count)
                  : [&] { CHECK(drawn<std::uint64_t>(stream, &Stream::bits, count) == expected); }();
        } else {
            const std::vector<float> expected = generated(count, [&] { return host.real(); });
            skips ? stream.skip(queue, count, yoke::dtype<float>)
                  : [&] { CHECK(drawn<float>(stream, &Stream::uniform, count, 0, 1) == expected); }();
        }
    }
}

TEST_CASE_METHOD(Drawing, "neither the view nor the configuration changes the numbers", "[random]") {
    HostStream host{5};
    const std::vector<float> expected = generated(7 * 1001, [&] { return host.real(); });
    const test::HostedView view = view_of("f32", {7, 1001}, false);
    Stream{context, 5}.uniform(queue, view.array);
    for (std::size_t i = 0; i != expected.size(); ++i) view.expect(i, expected[i]);
    CHECK(view.as_expected());

    const Stream stream{context, 5};
    const auto dest = poisoned<float>(expected.size() - 1);
    const auto reset = [&] {
        stream.position().zero(queue);
        dest.zero(queue);
    };
    in_other_configurations([&] { stream.uniform(queue, dest); }, reset,
                            [&] { CHECK(download(dest) == std::vector(expected.begin(), expected.end() - 1)); });
}

TEST_CASE_METHOD(Drawing, "normal numbers and integers have their distributions", "[random][float64][thorough]") {
    const Stream stream{context, 1};
    const auto bell = [](double x) { return std::erfc((3 - x) / 2 / std::sqrt(2.0)) / 2; };
    const std::vector<float> normal = drawn<float>(stream, &Stream::normal, 200'001, 3, 2);
    CHECK(misfit(normal, bell) < 2.2);
    CHECK(misfit(drawn<double>(stream, &Stream::normal, 200'001, 3, 2), bell) < 2.2);
    const auto centred = [](double a, double b) { return (a - 3) * (b - 3) / 4; };
    CHECK(std::abs(std::inner_product(normal.begin() + 1, normal.end(), normal.begin(), 0.0, std::plus{}, centred)) <
          4 * std::sqrt(200'000));

    const std::vector<std::int8_t> dice = drawn<std::int8_t>(stream, &Stream::integers, 60'000, -2, 4);
    CHECK((std::ranges::min(dice) == -2 && std::ranges::max(dice) == 3));
    for (int face = -2; face != 4; ++face) CHECK(std::abs(std::ranges::count(dice, face) - 10'000) < 400);
    // From one word each, a third of these would be twice as likely as the rest.
    const std::vector<std::int64_t> wide =
        drawn<std::int64_t>(stream, &Stream::integers, 60'000, INT64_MIN, INT64_MAX / 2 + 1);
    CHECK(misfit(wide, [](double x) { return (x + 0x1p63) / 0x1.8p63; }) < 2.2);
    const auto is_third = [](std::int64_t x) {
        return (static_cast<std::uint64_t>(x) + (std::uint64_t{1} << 63U)) % 3 == 0;
    };
    CHECK(std::abs(std::ranges::count_if(wide, is_third) - 20'000) < 500);
}

TEST_CASE_METHOD(Drawing, "a kernel of one's own draws from the same stream", "[random]") {
    const yoke::Program program = context.compile(R"(
        #include <yoke/device/random.h>
        KERNEL void own(GLOBAL ulong* words, ulong seed, GLOBAL const ulong* position) {
            const ulong at = *position + get_global_id(0);
            words[get_global_id(0)] = random_block(seed, at / 4).words[at % 4];
        })");
    const Stream stream{context, 11};
    stream.skip(queue, 3);
    const auto words = poisoned<std::uint64_t>(9);
    queue.launch(program.kernel("own"), {{9}, {1}}, words, stream.seed(), stream.position());
    CHECK(download(words) == drawn<std::uint64_t>(stream, &Stream::bits, 9));
}

TEST_CASE_METHOD(Drawing, "a stream refuses what it cannot give, and does not move", "[random]") {
    const Stream stream{context, 0};
    const DeviceArray<float> reals{context, {3}};
    const DeviceArray<std::uint8_t> bytes{context, {3}};
    CHECK_FAILS(InvalidArgument, "32 or 64 bits", stream.bits(queue, bytes));
    CHECK_FAILS(InvalidArgument, "float32 or float64, but is uint8", stream.uniform(queue, bytes));
    CHECK_FAILS(InvalidArgument, "not negative", stream.normal(queue, reals, 0, -1));
    CHECK_FAILS(InvalidArgument, "must hold integers", stream.integers(queue, reals, 0, 2));
    CHECK_FAILS(InvalidArgument, "none from 2 up to 2", stream.integers(queue, bytes, 2, 2));
    CHECK_FAILS(InvalidArgument, "do not fit uint8", stream.integers(queue, bytes, 0, 257));
    CHECK_FAILS(InvalidArgument, "another context",
                stream.skip(yoke::CommandQueue{yoke::Context{context.device()}}, 1));
    CHECK(download(stream.position())[0] == 0);
}
