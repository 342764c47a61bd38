#include "rfi_flagger/steps.hpp"

#include "base/rounding.hpp"
#include "embedded/background_kernel.hpp"
#include "embedded/noise_kernel.hpp"
#include "embedded/threshold_kernel.hpp"
#include "embedded/unpack_kernel.hpp"
#include "runtime/program/own_kernels.hpp"

#include <algorithm>
#include <bit>
#include <complex>

namespace yoke::rfi {
namespace {

using InputFlags = RfiOptions::InputFlags;

constexpr int block_channels = 8;
constexpr int most_held_channels = 32768;

bool on_cpu(const CommandQueue& queue) {
    return detail::prefers_long_loops(queue.context().device().info());
}

/// Channels that kernels can read and write four at a time.
Dimension in_fours(int channels) {
    return {channels, {.alignment = 4}};
}

/// Leaves each work-item about 40 channels to hold.
int noise_group(int channels) {
    return static_cast<int>(std::clamp(std::bit_ceil(static_cast<unsigned>(channels / 40)), 64U, 512U));
}

}  // namespace

Background::Background(const CommandQueue& queue, Extent extent, const RfiOptions& options)
    : Step{queue,
           extent,
           {"background",
            embedded::background_kernel,
            {{"WIDTH", options.width}, {"INPUT_FLAGS", static_cast<int>(options.input_flags)}},
            {"GROUP", 32, 64, {128}},
            {{"TILES", 8, 8, {4, 16}}}}},
      input_flags_{options.input_flags} {
    add_slot<std::complex<float>>("src", {extent.channels, extent.baselines});
    if (input_flags_ == InputFlags::per_channel) add_slot<std::uint8_t>("input_flags", {extent.channels});
    if (input_flags_ == InputFlags::per_sample)
        add_slot<std::uint8_t>("input_flags", {extent.channels, extent.baselines});
    add_slot<float>("dest", {extent.baselines, in_fours(extent.channels)});
    add_slot<float>("peaks", {divide_up(extent.channels, block_channels), extent.baselines});
}

void Background::launch(const CommandQueue& on, const Kernel& kernel, const Config& config,
                        std::uint32_t baselines) const {
    const int group = config.get<int>("GROUP");
    const auto across = static_cast<std::uint32_t>(divide_up(extent().baselines, group));
    const std::int64_t down = divide_up(extent().channels, 32 * config.get<int>("TILES"));
    const auto launch_with = [&](const auto& flags, std::uint32_t flags_stride) {
        on.launch(kernel, {{down * across * group}, {group}}, baselines, array("src"), stride("src"), flags,
                  flags_stride, array("dest"), stride("dest"), array("peaks"), stride("peaks"), extent().channels,
                  across);
    };
    if (input_flags_ == InputFlags::none) return launch_with(nullptr, 0);
    launch_with(array("input_flags"), stride("input_flags"));
}

Noise::Noise(const CommandQueue& queue, Extent extent)
    : Step{queue,
           extent,
           {"noise",
            embedded::noise_kernel,
            {{"HELD", on_cpu(queue) || extent.channels > most_held_channels ? 0 : extent.channels}},
            {"GROUP", 1, noise_group(extent.channels), {256, 512}}}} {
    add_slot<float>("src", {extent.baselines, extent.channels});
    add_slot<float>("dest", {extent.baselines});
}

void Noise::launch(const CommandQueue& on, const Kernel& kernel, const Config& config, std::uint32_t baselines) const {
    const auto group = config.get<std::int64_t>("GROUP");
    on.launch(kernel, {{extent().baselines * group}, {group}}, baselines, array("src"), stride("src"),
              static_cast<std::uint32_t>(extent().channels), array("dest"));
}

Threshold::Threshold(const CommandQueue& queue, Extent extent, float sigmas)
    : Step{queue,
           extent,
           {"threshold", embedded::threshold_kernel, {}, {"GROUP", 32, 128, {64}}, {{"BLOCKS", 16, 16, {8, 28}}}}},
      sigmas_{sigmas} {
    const int blocks = divide_up(extent.channels, block_channels);
    const Dimension baselines{extent.baselines};
    add_slot<float>("src", {extent.baselines, in_fours(extent.channels)});
    add_slot<float>("peaks", {blocks, baselines});
    add_slot<float>("noise", {extent.baselines});
    add_slot<std::uint8_t>("dest", {blocks, baselines});
}

void Threshold::launch(const CommandQueue& on, const Kernel& kernel, const Config& config,
                       std::uint32_t baselines) const {
    const int group = config.get<int>("GROUP");
    const auto across = static_cast<std::uint32_t>(divide_up(extent().baselines, group));
    const std::int64_t down = divide_up(extent().channels, block_channels * config.get<int>("BLOCKS"));
    on.launch(kernel, {{down * across * group}, {group}}, baselines, sigmas_, array("src"), stride("src") / 4,
              array("peaks"), array("noise"), array("dest"), stride("dest"), extent().channels, across);
}

Unpack::Unpack(const CommandQueue& queue, Extent extent)
    : Step{queue, extent, {"unpack", embedded::unpack_kernel, {}, {"GROUP", 32, 128, {256}}}} {
    const Dimension baselines{extent.baselines, {.alignment = 16}};
    add_slot<std::uint8_t>("src", {divide_up(extent.channels, block_channels), baselines});
    add_slot<std::uint8_t>("dest", {extent.channels, baselines});
}

void Unpack::launch(const CommandQueue& on, const Kernel& kernel, const Config& config, std::uint32_t baselines) const {
    const std::uint32_t sixteens = stride("src") / 16;
    on.launch(kernel, cover({array("src").shape()[0] * sixteens}, {config.get<int>("GROUP")}), baselines,
              array("src").buffer(), array("dest").buffer(), sixteens, extent().channels);
}

}  // namespace yoke::rfi
