// Flagging an array of any size that is on the host.
#pragma once

#include "flagger.hpp"

#include <complex>
#include <deque>
#include <optional>

namespace rfi {

using Visibilities = yoke::HostArray<std::complex<float>>;
using Flags = yoke::HostArray<std::uint8_t>;

/// Passes chunks of baselines through three queues, so that one is uploaded while the one before is flagged and the one
/// before that is downloaded.
class Stream {
public:
    /// `chunk` is the extent of one. Throws as Flagger does.
    Stream(const yoke::Context& context, Extent chunk, const Settings& settings, InputFlags input_flags);

    /// A chunk that is large enough to copy at full speed, as far as the device has room. The array is not empty.
    static Extent chunk_for(const yoke::DeviceInfo& device, std::int64_t channels, std::int64_t baselines);

    /// Tunes on the first chunk, unless winners are stored.
    void tune(const Visibilities& vis, const std::optional<Flags>& input_flags);

    /// Waits for the result. The copies overlap most if the arrays are pinned.
    void run(const Visibilities& vis, const std::optional<Flags>& input_flags, const Flags& flags);

private:
    /// What one chunk in flight has to itself.
    struct Lane {
        Lane(const yoke::CommandQueue& queue, Extent chunk, int width, InputFlags input_flags)
            : flagger{queue, chunk, width, input_flags} {}

        Flagger flagger;
        std::optional<yoke::Event> downloaded;
    };

    void upload(Lane& lane, const Visibilities& vis, const std::optional<Flags>& input_flags, std::int64_t first,
                std::int64_t count);

    yoke::CommandQueue upload_;
    yoke::CommandQueue compute_;
    yoke::CommandQueue download_;
    Extent chunk_;
    Settings settings_;
    InputFlags input_flags_;
    std::deque<Lane> lanes_;
};

}  // namespace rfi
