// The built-in flagger of radio interference. docs/rfi-flagger.md describes its method.
#pragma once

#include <yoke/api.hpp>
#include <yoke/context.hpp>
#include <yoke/host_array.hpp>
#include <yoke/queue.hpp>
#include <yoke/sequence.hpp>

#include <complex>
#include <cstdint>
#include <memory>
#include <optional>

namespace yoke {
inline namespace v2 {

namespace detail {
struct RfiSteps;
struct RfiStreamState;
}  // namespace detail

struct RfiOptions {
    /// Which samples are known to be bad beforehand: none, or those with a nonzero uint8 in an array of this extent.
    enum class InputFlags : std::uint8_t { none, per_channel, per_sample };

    int width = 13;     ///< Of the median filter, in channels: an odd number up to 255.
    float sigmas = 11;  ///< The threshold for a single sample, in standard deviations of the noise.
    InputFlags input_flags = InputFlags::none;
};

/// Flags interference in complex64 visibilities of channels x baselines, each baseline on its own. It reads the slot
/// `src`, and `input_flags` if the options ask for them, and writes a uint8 of 0 or 1 for each sample to `dest`.
/// The slot `deviations` is free by then, so `alias("scratch", {"deviations", "dest"})` saves memory.
class YOKE_API RfiFlagger final : public Sequence {
public:
    /// Throws InvalidArgument for options out of range, or a shape that is not a matrix of 1 to 2^28 channels and up to
    /// about 2^36 samples.
    RfiFlagger(const CommandQueue& queue, const Shape& shape, const RfiOptions& options = {});
    ~RfiFlagger() override;

    /// Makes the runs from now on flag only the first `count` baselines, and leave the rest of `dest` unspecified.
    /// Throws InvalidArgument for none, or more than the shape has.
    void set_baselines(std::int64_t count);

    /// Tunes each step on the data in the slots, unless winners are stored, and overwrites `dest`.
    /// Waits and throws as `autotune` does.
    void tune();

private:
    std::unique_ptr<detail::RfiSteps> steps_;
};

/// Flags arrays that are on the host, however large. It passes chunks of baselines through three queues, so that one is
/// uploaded while another is flagged and a third is downloaded. It belongs to one thread at a time.
class YOKE_API RfiStream {
public:
    using Visibilities = HostArray<std::complex<float>>;
    using Flags = HostArray<std::uint8_t>;

    /// For arrays of this shape. By default a chunk has as many baselines as copy at full speed and fit the device.
    /// Throws as RfiFlagger does for one chunk.
    RfiStream(const Context& context, const Shape& shape, const RfiOptions& options = {},
              std::optional<std::int64_t> chunk_baselines = {});

    /// As `RfiFlagger::tune`, on the first chunk. Throws as `run` does too.
    void tune(const Visibilities& src, const std::optional<Flags>& input_flags = {});

    /// Waits for the result. The copies overlap most if the arrays are pinned.
    /// Throws InvalidArgument, naming the array that is missing, unwanted or of the wrong shape.
    void run(const Visibilities& src, const Flags& dest, const std::optional<Flags>& input_flags = {});

private:
    detail::Shared<detail::RfiStreamState> state_;
};

}  // namespace v2
}  // namespace yoke
