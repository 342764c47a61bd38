#include "conformance/fixture.hpp"
#include "rfi_reference.hpp"
#include "support/system.hpp"

#include <cmath>
#include <limits>

namespace {

namespace rfi_reference = yoke::tool::rfi_reference;
using InputFlags = yoke::RfiOptions::InputFlags;
using Visibilities = yoke::RfiStream::Visibilities;
using Flags = yoke::RfiStream::Flags;
using Complex = std::complex<float>;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

struct Flagging : OnDevice {
    [[nodiscard]] static Visibilities simulated(int channels, int baselines) {
        Visibilities vis{{channels, baselines}};
        rfi_reference::simulate({vis.data(), static_cast<std::size_t>(vis.size())}, static_cast<std::size_t>(baselines),
                                7);
        return vis;
    }

    Flags sparse_flags(const yoke::Shape& shape) {
        Flags flags{shape};
        std::generate_n(flags.data(), flags.size(), [this] { return random.one_in(7) ? 3 : 0; });
        return flags;
    }

    static std::vector<std::uint8_t> expected_flags(const Visibilities& vis, const std::optional<Flags>& input,
                                                    const yoke::RfiOptions& settings) {
        const Flags flags{vis.shape()};
        for (std::int64_t baseline = 0; baseline != vis.shape()[1]; ++baseline) {
            std::vector<std::uint8_t> ignored;
            if (input) ignored = (input->rank() == 1 ? *input : input->view(yoke::all, baseline)).to_vector();
            const auto column = rfi_reference::flags(vis.view(yoke::all, baseline).to_vector(), ignored, settings);
            for (std::size_t channel = 0; channel != column.size(); ++channel)
                flags(channel, baseline) = column[channel];
        }
        return flags.to_vector();
    }

    /// Returns how many samples are flagged.
    std::ptrdiff_t check(const Visibilities& vis, int chunk, yoke::RfiOptions settings = {},
                         const std::optional<Flags>& input = {}) {
        CAPTURE(vis.shape().to_string(), chunk, settings.width);
        settings.input_flags =
            !input ? InputFlags::none : (input->rank() == 1 ? InputFlags::per_channel : InputFlags::per_sample);
        const Flags flags{context, vis.shape()};
        std::fill_n(flags.data(), flags.size(), 0xff);
        yoke::RfiStream{context, vis.shape(), settings, chunk}.run(vis, flags, input);
        const std::vector<std::uint8_t> expected = expected_flags(vis, input, settings);
        CHECK((flags.to_vector() == expected));
        return std::ranges::count(expected, 1);
    }

    /// What the flagger leaves in a slot, for one baseline.
    std::vector<float> slot_after_run(const char* slot, const std::vector<Complex>& src, int width) {
        yoke::RfiFlagger flagger{queue, {src.size(), 1}, {.width = width}};
        flagger.allocate();
        flagger.array<Complex>("src").set(queue, src);
        flagger.run();
        return download(flagger.array<float>(slot));
    }

    test::Outcome command(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), test::built("bin/rfi_flagger"));
        return test::run(arguments, {});
    }

    test::TemporaryFolder folder;
};

}  // namespace

TEST_CASE_METHOD(Flagging, "the flagger's steps and their reference give the worked examples", "[rfi][simulated]") {
    const std::vector<double> amplitudes{1, 5, 2, 8, 3, 9, 4, 7, 6, 2, 5, 1};
    const std::vector<float> deviations{-1, 1.5, -1, 3, -1, 2, -2, 1, 1, -3, 1.5, -1};
    CHECK(std::ranges::equal(rfi_reference::deviations(amplitudes, 5), deviations));
    CHECK(slot_after_run("deviations", {amplitudes.begin(), amplitudes.end()}, 5) == deviations);

    CHECK(std::abs(rfi_reference::noise(std::vector<double>{0, 1, -2, 3, -10, 0}) - 3.7065) < 1e-9);
    // Each spike on a flat background is its own deviation, and the rest are zero.
    const std::vector<Complex> spikes{20, 20, 21, 20, 20, 18, 20, 20, 23, 20, 20, 10, 20, 20};
    CHECK(std::abs(slot_after_run("noises", spikes, 3).front() - 3.7065) < 1e-5);
}

TEST_CASE_METHOD(Flagging, "the flagger equals its reference, in chunks, at the band's edges and with NaN", "[rfi]") {
    const Visibilities vis = simulated(1031, 301);
    for (int baseline = 0; baseline < 40; ++baseline) {
        for (int i = 0; i <= baseline % 5; ++i)
            vis(baseline % 2 == 0 ? i : -1 - i, baseline) += static_cast<float>(baseline);
    }
    for (int i = 0; i < 3000; ++i) vis(random.between(0, 1030), random.between(20, 200)) = {i % 2 == 0 ? nan : 1, nan};
    for (int channel = 0; channel < 1031; ++channel) {
        vis(channel, 50) = nan;
        vis(channel, 51) = 4;
    }
    vis(500, 52) = std::numeric_limits<float>::infinity();
    vis(500, 53) = {1e30F, 1e30F};
    for (const int chunk : {301, 37}) CHECK(check(vis, chunk) > 1000);
    CHECK(check(vis, 130, {}, sparse_flags({1031})) > 1000);
    CHECK(check(vis, 130, {.sigmas = 5}, sparse_flags(vis.shape())) > 1000);
    if (info.limits.loop_rounds == INT64_MAX) {
        CHECK(check(vis, 301, {.width = 35}) > 1000);
    } else {
        CHECK(check(vis, 301, {.width = 21}) > 1000);
        CHECK_FAILS(Unsupported, "a window so wide", check(vis, 301, {.width = 35}));
    }
}

TEST_CASE_METHOD(Flagging, "the flagger equals its reference at every kind of width", "[rfi][gpu]") {
    for (const int width : {1, 3, 7, 9, 31, 255}) {
        CHECK((check(simulated(1031, 131), 131, {.width = width}, sparse_flags({1031})) > 0) == (width > 1));
    }
}

TEST_CASE_METHOD(Flagging, "the flagger equals its reference for a few baselines that are much flagged", "[rfi]") {
    for (const int baselines : {1, 2, 20}) CHECK(check(simulated(75, baselines), baselines, {.sigmas = 1}) > 0);
}

TEST_CASE_METHOD(Flagging, "the flagger copes with fewer channels than its window, and with very many", "[rfi]") {
    for (const int channels : {1, 6, 33})
        CHECK((check(simulated(channels, 1003), 1003, {.sigmas = 2}) > 0) == (channels > 1));
    CHECK(check(simulated(40009, 3), 2) > 0);
}

TEST_CASE_METHOD(Flagging, "the flagger stays within small arrays", "[rfi][simulated]") {
    CHECK(check(simulated(75, 7), 5, {.sigmas = 2}, sparse_flags({75, 7})) > 0);
}

TEST_CASE_METHOD(Flagging, "the flagger's flags can share memory with its deviations", "[rfi]") {
    yoke::RfiFlagger flagger{queue, {1024, 128}};
    flagger.alias("scratch", {"deviations", "dest"});
    flagger.allocate();
    CHECK(flagger.array("dest").buffer() == flagger.array("deviations").buffer());
}

TEST_CASE_METHOD(Flagging, "the flagger works on the user's arrays, and a new count leaves earlier runs alone",
                 "[rfi]") {
    const Visibilities vis = simulated(203, 37);
    yoke::RfiFlagger flagger{queue, vis.shape(), {.sigmas = 3}};
    const yoke::Array src{context, vis.dtype(), vis.shape()};
    const yoke::DeviceArray<std::uint8_t> dest{flagger.slot("dest").make_array()};
    src.set(queue, vis);
    yoke::fill(queue, dest, 0xff);
    flagger.bind("src", src);
    flagger.bind("dest", dest);
    flagger.run();
    flagger.set_baselines(1);
    CHECK((download(dest) == expected_flags(vis, {}, {.sigmas = 3})));
}

TEST_CASE_METHOD(Flagging, "the flagger names what it cannot take", "[rfi]") {
    yoke::RfiFlagger flagger{queue, {64, 8}};
    CHECK_FAILS(InvalidArgument, "1 to 8 baselines, not 0", flagger.set_baselines(0));
    CHECK_FAILS(InvalidArgument, "1 to 8 baselines, not 9", flagger.set_baselines(9));
    CHECK_FAILS(InvalidArgument, "before its slot 'src'", flagger.tune());
    CHECK_FAILS(InvalidArgument, "not channels x baselines", yoke::RfiFlagger(queue, {64}));
    CHECK_FAILS(InvalidArgument, "empty or too large", yoke::RfiStream(context, {0, 8}));
    CHECK_FAILS(InvalidArgument, "empty or too large", yoke::RfiFlagger(queue, {1 << 20, 1 << 20}));
    CHECK_FAILS(InvalidArgument, "sigmas is 0", yoke::RfiFlagger(queue, {64, 8}, {.sigmas = 0}));
    CHECK_FAILS(InvalidArgument, "a baseline or more", yoke::RfiStream(context, {64, 8}, {}, 0));

    const Visibilities vis = simulated(64, 8);
    const Flags flags{vis.shape()};
    yoke::RfiStream plain{context, vis.shape()};
    yoke::RfiStream masked{context, vis.shape(), {.input_flags = InputFlags::per_channel}};
    CHECK_FAILS(InvalidArgument, "src has the shape (64, 9)", plain.run(simulated(64, 9), flags));
    CHECK_FAILS(InvalidArgument, "dest has the shape (8,)", plain.run(vis, sparse_flags({8})));
    CHECK_FAILS(InvalidArgument, "there are none", plain.run(vis, flags, flags));
    CHECK_FAILS(InvalidArgument, "was given none", masked.run(vis, flags));
    CHECK_FAILS(InvalidArgument, "input_flags has the shape (64, 8), not (64,)", masked.run(vis, flags, flags));
}

TEST_CASE_METHOD(Flagging, "rfi_flagger tunes, and flags a file", "[rfi][process][event-times]") {
    const Visibilities vis = simulated(1031, 45);
    const Flags input = sparse_flags(vis.shape());
    yoke::save_npy(folder / "vis.npy", vis);
    yoke::save_npy(folder / "input.npy", input);
    const test::Outcome outcome =
        command({folder / "vis.npy", folder / "flags.npy", "--input-flags", folder / "input.npy", "--sigmas", "6"});
    CHECK(outcome.err == "");
    CHECK(
        (yoke::load_npy<std::uint8_t>(folder / "flags.npy").to_vector() == expected_flags(vis, input, {.sigmas = 6})));

    yoke::save_npy(folder / "vis.npy", Visibilities{{0, 4}});
    CHECK(command({folder / "vis.npy", folder / "flags.npy"}).status == 0);
    CHECK(yoke::load_npy(folder / "flags.npy").shape() == yoke::Shape{0, 4});
}

TEST_CASE_METHOD(Flagging, "rfi_flagger names the cause of bad input, and writes nothing", "[rfi][process]") {
    yoke::save_npy(folder / "vis.npy", simulated(6, 4));
    yoke::save_npy(folder / "cut.npy", simulated(6, 4));
    test::fs::resize_file(folder / "cut.npy", test::fs::file_size(folder / "cut.npy") - 1);
    yoke::save_npy(folder / "line.npy", simulated(6, 4).view(0));
    yoke::save_npy(folder / "flags.npy", sparse_flags({4}));
    const auto complaint = [&](const char* vis, std::vector<std::string> more = {}) {
        more.insert(more.begin(), {folder / vis, folder / "out.npy"});
        const test::Outcome outcome = command(more);
        CHECK(outcome.status != 0);
        CHECK(!test::fs::exists(folder / "out.npy"));
        return outcome.err;
    };
    CHECK_CONTAINS(complaint("none.npy"), "No such file");
    CHECK_CONTAINS(complaint("cut.npy"), "truncated");
    CHECK_CONTAINS(complaint("flags.npy"), "complex64");
    CHECK_CONTAINS(complaint("line.npy"), "not channels x baselines");
    CHECK_CONTAINS(complaint("vis.npy", {"--input-flags", folder / "flags.npy"}),
                   "has the shape (4,), not (6, 4) or (6,)");
    CHECK_CONTAINS(complaint("vis.npy", {"--input-flags", folder / "vis.npy"}), "not bool or uint8");
    CHECK_CONTAINS(complaint("vis.npy", {"--width", "4"}), "not an odd number");
    CHECK_CONTAINS(complaint("vis.npy", {"--sigmas", "nan"}), "--sigmas");
    CHECK_CONTAINS(command({folder / "vis.npy", folder / "vis.npy"}).err, "would overwrite");
}
