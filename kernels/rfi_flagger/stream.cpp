#include <yoke/rfi_flagger.hpp>

#include "base/fail.hpp"
#include "base/rounding.hpp"

#include <yoke/recording.hpp>

#include <algorithm>
#include <deque>

namespace yoke {
inline namespace v2 {
namespace {

using InputFlags = RfiOptions::InputFlags;

/// Baselines in a chunk that is large enough to copy at full speed, as far as the device has room.
std::int64_t usual_chunk(const DeviceInfo& device, std::int64_t channels, std::int64_t baselines) {
    // Each download in strips slows the upload beside it by about half a millisecond, so chunks are few and large.
    constexpr std::size_t most_samples = std::size_t{40} << 20U;
    // The three chunks take under a quarter of the device's memory.
    constexpr std::size_t memory_for_each_sample = 256;
    constexpr std::int64_t most_baselines = std::int64_t{1} << 18;

    const auto samples =
        static_cast<std::int64_t>(std::min(most_samples, device.total_memory / memory_for_each_sample));
    const std::int64_t count = std::clamp<std::int64_t>(samples / channels, 1, most_baselines);
    if (count <= 128 || count >= baselines) return count;
    // The chunks are alike, because the short rows of a narrow last one would cross the link at a third of its rate.
    const std::int64_t share = divide_up(baselines, divide_up(baselines, count));
    return std::min(share + 127, count) / 128 * 128;
}

Shape chunk_shape(const DeviceInfo& device, const Shape& whole, std::optional<std::int64_t> baselines) {
    // RfiFlagger says what is wrong with any other.
    if (whole.rank() != 2 || whole[0] == 0) return whole;
    if (baselines && *baselines < 1) fail("the flagger's chunks need a baseline or more, not {}", *baselines);
    return {whole[0], std::min(whole[1], baselines.value_or(usual_chunk(device, whole[0], whole[1])))};
}

Array columns(const Array& array, std::int64_t first, std::int64_t count) {
    return array.view(all, Slice{first, first + count});
}

void require_shape(const char* name, const Array& array, const Shape& shape) {
    if (array.shape() != shape) {
        fail("the flagger's {} has the shape {}, not {}", name, array.shape().to_string(), shape.to_string());
    }
}

}  // namespace

struct detail::RfiStreamState {
    /// What one chunk in flight has to itself.
    struct Lane {
        Lane(const CommandQueue& queue, const Shape& chunk, const RfiOptions& options)
            : flagger{queue, chunk, options} {
            flagger.alias("scratch", {"deviations", "dest"});
            flagger.allocate();
        }

        void replay(const CommandQueue& queue) {
            if (!recording) recording.emplace(queue, [&] { flagger.run(); });
            recording->replay(queue);
        }

        RfiFlagger flagger;
        std::optional<Recording> recording;
        std::optional<Event> downloaded;
    };

    RfiStreamState(const Context& context, const Shape& whole_shape, const Shape& chunk_shape, const RfiOptions& asked)
        : upload{context, {.name = "upload"}},
          compute{context, {.name = "compute"}},
          download{context, {.name = "download"}},
          whole{whole_shape},
          chunk{chunk_shape},
          options{asked} {
        lanes.emplace_back(compute, chunk, options);
    }

    void check_inputs(const Array& src, const std::optional<RfiStream::Flags>& input_flags) const {
        require_shape("src", src, whole);
        if (options.input_flags == InputFlags::none) {
            if (input_flags) fail("the flagger was given input_flags, but its options say that there are none");
            return;
        }
        if (!input_flags) fail("the flagger's options ask for input_flags, but it was given none");
        require_shape("input_flags", *input_flags,
                      options.input_flags == InputFlags::per_sample ? whole : Shape{whole[0]});
    }

    /// Uploads `count` baselines from `first` into a lane, and makes the compute queue wait for them.
    void feed(Lane& lane, const Array& src, const std::optional<RfiStream::Flags>& input_flags, std::int64_t first,
              std::int64_t count) const {
        // The lane's last chunk must be out of the way.
        if (lane.downloaded) lane.downloaded->wait();
        RfiFlagger& flagger = lane.flagger;
        flagger.set_baselines(count);
        upload.copy(columns(src, first, count), columns(flagger.array("src"), 0, count));
        if (input_flags && input_flags->rank() == 1) upload.copy(*input_flags, flagger.array("input_flags"));
        if (input_flags && input_flags->rank() == 2) {
            upload.copy(columns(*input_flags, first, count), columns(flagger.array("input_flags"), 0, count));
        }
        compute.wait_for(upload.marker());
    }

    CommandQueue upload;
    CommandQueue compute;
    CommandQueue download;
    Shape whole;
    Shape chunk;
    RfiOptions options;
    std::deque<Lane> lanes;
};

RfiStream::RfiStream(const Context& context, const Shape& shape, const RfiOptions& options,
                     std::optional<std::int64_t> chunk_baselines)
    : state_{std::make_shared<detail::RfiStreamState>(
          context, shape, chunk_shape(context.device().info(), shape, chunk_baselines), options)} {}

void RfiStream::tune(const Visibilities& src, const std::optional<Flags>& input_flags) {
    detail::RfiStreamState& stream = *state_;
    stream.check_inputs(src, input_flags);
    stream.feed(stream.lanes.front(), src, input_flags, 0, stream.chunk[1]);
    stream.lanes.front().flagger.tune();
    stream.lanes.front().recording.reset();
    stream.compute.finish();
    // The other lanes are made afresh, and find the winners in the store.
    while (stream.lanes.size() > 1) stream.lanes.pop_back();
}

void RfiStream::run(const Visibilities& src, const Flags& dest, const std::optional<Flags>& input_flags) {
    constexpr int chunks_in_flight = 3;
    detail::RfiStreamState& stream = *state_;
    stream.check_inputs(src, input_flags);
    require_shape("dest", dest, stream.whole);
    std::size_t turn = 0;
    for (std::int64_t first = 0; first < stream.whole[1]; first += stream.chunk[1]) {
        if (turn == stream.lanes.size()) stream.lanes.emplace_back(stream.compute, stream.chunk, stream.options);
        auto& lane = stream.lanes[turn];
        turn = (turn + 1) % chunks_in_flight;

        const std::int64_t count = std::min(stream.chunk[1], stream.whole[1] - first);
        stream.feed(lane, src, input_flags, first, count);
        // Recording pays only when there are so many chunks that the host has to keep up.
        if (count == stream.chunk[1] && first >= chunks_in_flight * count) {
            lane.replay(stream.compute);
        } else {
            lane.flagger.run();
        }
        stream.download.wait_for(stream.compute.marker());
        stream.download.copy(columns(lane.flagger.array("dest"), 0, count), columns(dest, first, count));
        lane.downloaded = stream.download.marker();
    }
    stream.download.finish();
}

}  // namespace v2
}  // namespace yoke
