// The row for the RFI flagger, in its default configurations.
#include "bench/rows.hpp"
#include "data.hpp"
#include "rfi_reference.hpp"

#include <fmt/core.h>

namespace yoke::tool {
namespace {

/// Baselines are flagged each on its own, and the reference is slow, so it gets a sample of them.
void require_right_flags(const RfiStream::Visibilities& vis, const RfiStream::Flags& flags) {
    for (std::int64_t baseline = vis.shape()[1] - 1; baseline >= 0; baseline -= 131) {
        const std::vector<std::uint8_t> expected = rfi_reference::flags(vis.view(all, baseline).to_vector(), {}, {});
        require_right(flags.view(all, baseline).to_vector() == expected, "the flagger");
    }
}

Measurement on_device(Bench& bench, const RfiStream::Visibilities& vis, const std::string& name) {
    RfiFlagger flagger{bench.queue(), vis.shape()};
    flagger.alias("scratch", {"deviations", "dest"});
    flagger.allocate();
    flagger.array("src").set(bench.queue(), vis);
    poison(bench.queue(), flagger.array("dest"));
    flagger.run();
    require_right_flags(vis, flagger.array<std::uint8_t>("dest").get(bench.queue()));
    Measurement result = bench.compare_with_copy(name, vis.bytes() + flagger.array("dest").bytes(),
                                                 bench.on_yoke([&] { flagger.run(); }));
    result.target = bench.target(0.30);
    return result;
}

Measurement streamed(Bench& bench, const RfiStream::Visibilities& vis, const std::string& name) {
    const RfiStream::Flags flags{bench.context(), vis.shape()};
    std::fill_n(flags.data(), flags.size(), 0xff);
    RfiStream stream{bench.context(), vis.shape()};
    const Work work{[&] { stream.run(vis, flags); }, [] {}};
    work.enqueue();
    require_right_flags(vis, flags);

    const BareMemory pinned = bench.bare().allocate_pinned(vis.bytes());
    const BareMemory dest = bench.bare().allocate(vis.bytes());
    std::copy_n(vis.buffer().host().data(), vis.bytes(), static_cast<std::byte*>(pinned.get()));
    Measurement result =
        bench.compare_rates(name + ", streamed", vis.bytes(), work, "pinned upload",
                            bench.on_bare([&] { bench.bare().upload(pinned.get(), dest, vis.bytes()); }));
    result.target = bench.target_on_any_backend(0.85);
    return result;
}

/// A problem so small that its launches are most of its time.
Measurement replayed(Bench& bench) {
    const RfiStream::Visibilities vis{bench.context(), {256, 64}};
    rfi_reference::simulate({vis.data(), static_cast<std::size_t>(vis.size())}, 64, 1);
    RfiFlagger flagger{bench.queue(), vis.shape()};
    flagger.allocate();
    flagger.array("src").set(bench.queue(), vis);
    poison(bench.queue(), flagger.array("dest"));
    const Recording recording{bench.queue(), [&] { flagger.run(); }};
    recording.replay(bench.queue());
    require_right_flags(vis, flagger.array<std::uint8_t>("dest").get(bench.queue()));
    const auto [seconds, baseline] =
        time_in_turns(bench.on_yoke([&] { recording.replay(bench.queue()); }), bench.on_yoke([&] { flagger.run(); }));
    return {"complex64 256 x 64, replayed", Measurement::Unit::microseconds, seconds * 1e6, "its launches",
            baseline * 1e6};
}

}  // namespace

Measurements rows::rfi_flagger(Bench& bench) {
    const int channels = bench.scaled_side(10240);
    const int baselines = bench.scaled_side(8320);
    const RfiStream::Visibilities vis{bench.context(), {channels, baselines}};
    rfi_reference::simulate({vis.data(), static_cast<std::size_t>(vis.size())}, static_cast<std::size_t>(baselines), 1);
    const std::string name = fmt::format("complex64 {} x {}", channels, baselines);
    return {on_device(bench, vis, name), streamed(bench, vis, name), replayed(bench)};
}

}  // namespace yoke::tool
