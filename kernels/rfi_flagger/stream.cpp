#include "stream.hpp"

#include <algorithm>

namespace rfi {
namespace {

constexpr std::size_t chunks_in_flight = 3;
// Each download in strips slows the upload beside it by about half a millisecond, so chunks are few and large.
constexpr std::size_t most_chunk_samples = std::size_t{40} << 20U;
// The three chunks take under a quarter of the device's memory.
constexpr std::size_t memory_for_each_sample = 256;
constexpr std::int64_t most_chunk_baselines = std::int64_t{1} << 18;

yoke::Array columns(const yoke::Array& array, std::int64_t first, std::int64_t count) {
    return array.view(yoke::all, yoke::Slice{first, first + count});
}

}  // namespace

Stream::Stream(const yoke::Context& context, Extent chunk, const Settings& settings, InputFlags input_flags)
    : upload_{context, {.name = "upload"}},
      compute_{context, {.name = "compute"}},
      download_{context, {.name = "download"}},
      chunk_{chunk},
      settings_{settings},
      input_flags_{input_flags} {
    lanes_.emplace_back(compute_, chunk_, settings_.width, input_flags_);
}

Extent Stream::chunk_for(const yoke::DeviceInfo& device, std::int64_t channels, std::int64_t baselines) {
    const auto chunk_samples =
        static_cast<std::int64_t>(std::min(most_chunk_samples, device.total_memory / memory_for_each_sample));
    std::int64_t count = std::clamp<std::int64_t>(chunk_samples / channels, 1, most_chunk_baselines);
    if (count > 128 && count < baselines) {
        // Nothing hides the last chunk's work, so the others share out all but a sliver.
        const std::int64_t bulk = baselines - baselines / 20;
        const std::int64_t share = bulk / ((bulk + count - 1) / count);
        count = std::min(share + 127, count) / 128 * 128;
    }
    return {static_cast<int>(std::min(channels, max_channels + 1)), static_cast<int>(std::min(count, baselines))};
}

void Stream::upload(Lane& lane, const Visibilities& vis, const std::optional<Flags>& input_flags, std::int64_t first,
                    std::int64_t count) {
    // The lane's last chunk must be out of the way, and done with its parameters.
    if (lane.downloaded) lane.downloaded->wait();
    lane.flagger.set_parameters({static_cast<std::uint32_t>(count), settings_.sigmas});
    upload_.copy(columns(vis, first, count), columns(lane.flagger.array("vis"), 0, count));
    if (input_flags_ == InputFlags::per_channel) upload_.copy(input_flags.value(), lane.flagger.array("input_flags"));
    if (input_flags_ == InputFlags::per_sample) {
        upload_.copy(columns(input_flags.value(), first, count), columns(lane.flagger.array("input_flags"), 0, count));
    }
    compute_.wait_for(upload_.marker());
}

void Stream::tune(const Visibilities& vis, const std::optional<Flags>& input_flags) {
    // The other lanes come later, and find the winners in the store.
    upload(lanes_.front(), vis, input_flags, 0, chunk_.baselines);
    lanes_.front().flagger.tune();
    compute_.finish();
}

void Stream::run(const Visibilities& vis, const std::optional<Flags>& input_flags, const Flags& flags) {
    const std::int64_t baselines = vis.shape()[1];
    std::size_t index = 0;
    for (std::int64_t first = 0; first < baselines; first += chunk_.baselines, index = (index + 1) % chunks_in_flight) {
        if (index == lanes_.size()) lanes_.emplace_back(compute_, chunk_, settings_.width, input_flags_);
        Lane& lane = lanes_[index];
        const std::int64_t count = std::min<std::int64_t>(chunk_.baselines, baselines - first);
        upload(lane, vis, input_flags, first, count);
        lane.flagger.run();
        download_.wait_for(compute_.marker());
        download_.copy(columns(lane.flagger.array("flags"), 0, count), columns(flags, first, count));
        lane.downloaded = download_.marker();
    }
    download_.finish();
}

}  // namespace rfi
