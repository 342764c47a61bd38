#include <yoke/rfi_flagger.hpp>

#include "base/fail.hpp"
#include "rfi_flagger/steps.hpp"
#include "support/checks.hpp"

#include <array>
#include <cmath>

namespace yoke {
inline namespace v2 {

struct detail::RfiSteps {
    std::array<rfi::Step*, 4> in_order;
};

namespace {

void check_options(const RfiOptions& options) {
    constexpr int max_width = 255;
    if (options.width < 1 || options.width > max_width || options.width % 2 == 0) {
        fail("the flagger's width is {}, not an odd number from 1 to {}", options.width, max_width);
    }
    if (!std::isfinite(options.sigmas) || options.sigmas <= 0) {
        fail("the flagger's sigmas is {}, not a finite number above 0", options.sigmas);
    }
}

rfi::Extent checked_extent(const Shape& shape) {
    constexpr std::int64_t max_channels = std::int64_t{1} << 28;
    // The kernels count blocks of flags in 32 bits, padding included.
    constexpr std::int64_t max_padded_samples = std::int64_t{1} << 36;
    if (shape.rank() != 2) fail("the flagger's shape is {}, not channels x baselines", shape.to_string());
    if (shape[0] < 1 || shape[0] > max_channels || shape[1] < 1 ||
        shape[1] > max_padded_samples / (shape[0] + 32) - 128) {
        fail("the flagger's shape {} is empty or too large: it takes 2^28 channels, and about 2^36 samples",
             shape.to_string());
    }
    return {static_cast<int>(shape[0]), static_cast<int>(shape[1])};
}

}  // namespace

RfiFlagger::RfiFlagger(const CommandQueue& queue, const Shape& shape, const RfiOptions& options) : Sequence{queue} {
    check_options(options);
    const rfi::Extent extent = checked_extent(shape);
    const kernels::Checks checks{"the flagger", queue.context()};
    checks.can_loop("so many channels", extent.channels);
    checks.can_loop("a window so wide", 128 * std::int64_t{options.width} * options.width);
    steps_ = std::make_unique<detail::RfiSteps>(detail::RfiSteps{
        {&add<rfi::Background>("background", extent, options), &add<rfi::Noise>("noise", extent),
         &add<rfi::Threshold>("threshold", extent, options.sigmas), &add<rfi::Unpack>("unpack", extent)}});
    connect("src", {"background:src"});
    if (options.input_flags != RfiOptions::InputFlags::none) connect("input_flags", {"background:input_flags"});
    connect("deviations", {"background:dest", "noise:src", "threshold:src"});
    connect("peaks", {"background:peaks", "threshold:peaks"});
    connect("noises", {"noise:dest", "threshold:noise"});
    connect("packed", {"threshold:dest", "unpack:src"});
    connect("dest", {"unpack:dest"});
}

RfiFlagger::~RfiFlagger() = default;

void RfiFlagger::set_baselines(std::int64_t count) {
    if (const std::int64_t room = slot("src").shape()[1]; count < 1 || count > room) {
        fail("the flagger holds 1 to {} baselines, not {}", room, count);
    }
    for (rfi::Step* step : steps_->in_order) step->set_baselines(static_cast<std::uint32_t>(count));
}

void RfiFlagger::tune() {
    if (!slot("src").bound()) fail("the flagger cannot be tuned before its slot 'src' has data");
    allocate();
    // Each step is tuned on what the one before it makes.
    for (rfi::Step* step : steps_->in_order) {
        step->tune();
        step->run();
    }
}

}  // namespace v2
}  // namespace yoke
