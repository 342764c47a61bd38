#include "steps.hpp"

#include "embedded/background_kernel.hpp"
#include "embedded/noise_kernel.hpp"
#include "embedded/threshold_kernel.hpp"
#include "embedded/unpack_kernel.hpp"

#include <algorithm>
#include <bit>
#include <complex>

namespace rfi {
namespace {

constexpr int block_channels = 8;
constexpr int most_held_channels = 32768;

bool on_cpu(const yoke::CommandQueue& queue) {
    return queue.context().device().info().kind == yoke::DeviceKind::cpu;
}

int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

/// Channels that kernels can read and write four at a time.
yoke::Dimension in_fours(int channels) {
    return {channels, {.alignment = 4}};
}

/// A parameter's default, and the others that a GPU tries. A CPU has its own, and nothing to choose.
struct Choice {
    const char* name;
    int on_cpu;
    int usual;
    std::vector<int> others;
};

yoke::TuningProblem problem(const yoke::CommandQueue& queue, const char* name, std::string_view source,
                            yoke::Config key, const std::vector<Choice>& choices) {
    yoke::TuningProblem made{
        .name = name, .source = std::string{source}, .key = std::move(key), .default_config = yoke::Config{}};
    const bool cpu = on_cpu(queue);
    for (const Choice& choice : choices) {
        std::vector values{cpu ? choice.on_cpu : choice.usual};
        made.default_config->set(choice.name, values.front());
        if (!cpu) std::ranges::remove_copy(choice.others, std::back_inserter(values), choice.usual);
        made.space.add(choice.name, values);
    }
    return made;
}

/// Leaves each work-item about 40 channels to hold.
int noise_group(int channels) {
    return static_cast<int>(std::clamp(std::bit_ceil(static_cast<unsigned>(channels / 40)), 64U, 512U));
}

}  // namespace

Background::Background(const yoke::CommandQueue& queue, Extent extent, int width, InputFlags input_flags)
    : Step{queue, problem(queue, "background", yoke::embedded::background_kernel,
                          {{"WIDTH", width}, {"INPUT_FLAGS", static_cast<int>(input_flags)}},
                          {{"GROUP", 32, 64, {128}}, {"TILES", 8, 8, {4, 16}}})},
      extent_{extent},
      input_flags_{input_flags} {
    add_slot<std::complex<float>>("src", {extent.channels, extent.baselines});
    if (input_flags == InputFlags::per_channel) add_slot<std::uint8_t>("input_flags", {extent.channels});
    if (input_flags == InputFlags::per_sample)
        add_slot<std::uint8_t>("input_flags", {extent.channels, extent.baselines});
    add_slot<float>("dest", {extent.baselines, in_fours(extent.channels)});
    add_slot<float>("peaks", {divide_up(extent.channels, block_channels), extent.baselines});
}

void Background::launch(const yoke::CommandQueue& on, const yoke::Kernel& kernel, const yoke::Config& config) const {
    const int group = config.get<int>("GROUP");
    const auto across = static_cast<std::uint32_t>(divide_up(extent_.baselines, group));
    const std::int64_t down = divide_up(extent_.channels, 32 * config.get<int>("TILES"));
    const auto launch_with = [&](const auto& flags, std::uint32_t flags_stride) {
        on.launch(kernel, {{down * across * group}, {group}}, array("parameters"), array("src"), stride("src"), flags,
                  flags_stride, array("dest"), stride("dest"), array("peaks"), stride("peaks"), extent_.channels,
                  across);
    };
    if (input_flags_ == InputFlags::none) return launch_with(nullptr, 0);
    launch_with(array("input_flags"), stride("input_flags"));
}

Noise::Noise(const yoke::CommandQueue& queue, Extent extent)
    : Step{queue, problem(queue, "noise", yoke::embedded::noise_kernel,
                          {{"HELD", on_cpu(queue) || extent.channels > most_held_channels ? 0 : extent.channels}},
                          {{"GROUP", 1, noise_group(extent.channels), {256, 512}}})},
      extent_{extent} {
    add_slot<float>("src", {extent.baselines, extent.channels});
    add_slot<float>("dest", {extent.baselines});
}

void Noise::launch(const yoke::CommandQueue& on, const yoke::Kernel& kernel, const yoke::Config& config) const {
    const auto group = config.get<std::int64_t>("GROUP");
    on.launch(kernel, {{extent_.baselines * group}, {group}}, array("parameters"), array("src"), stride("src"),
              static_cast<std::uint32_t>(extent_.channels), array("dest"));
}

Threshold::Threshold(const yoke::CommandQueue& queue, Extent extent)
    : Step{queue, problem(queue, "threshold", yoke::embedded::threshold_kernel, {},
                          {{"GROUP", 32, 128, {64}}, {"BLOCKS", 16, 16, {8, 28}}})},
      extent_{extent} {
    const int blocks = divide_up(extent.channels, block_channels);
    const yoke::Dimension baselines{extent.baselines};
    add_slot<float>("src", {extent.baselines, in_fours(extent.channels)});
    add_slot<float>("peaks", {blocks, baselines});
    add_slot<float>("noise", {extent.baselines});
    add_slot<std::uint8_t>("dest", {blocks, baselines});
}

void Threshold::launch(const yoke::CommandQueue& on, const yoke::Kernel& kernel, const yoke::Config& config) const {
    const int group = config.get<int>("GROUP");
    const auto across = static_cast<std::uint32_t>(divide_up(extent_.baselines, group));
    const std::int64_t down = divide_up(extent_.channels, block_channels * config.get<int>("BLOCKS"));
    on.launch(kernel, {{down * across * group}, {group}}, array("parameters"), array("src"), stride("src") / 4,
              array("peaks"), array("noise"), array("dest"), stride("dest"), extent_.channels, across);
}

Unpack::Unpack(const yoke::CommandQueue& queue, Extent extent)
    : Step{queue, problem(queue, "unpack", yoke::embedded::unpack_kernel, {}, {{"GROUP", 32, 128, {256}}})},
      extent_{extent} {
    const yoke::Dimension baselines{extent.baselines, {.alignment = 16}};
    add_slot<std::uint8_t>("src", {divide_up(extent.channels, block_channels), baselines});
    add_slot<std::uint8_t>("dest", {extent.channels, baselines});
}

void Unpack::launch(const yoke::CommandQueue& on, const yoke::Kernel& kernel, const yoke::Config& config) const {
    const std::uint32_t sixteens = stride("src") / 16;
    on.launch(kernel, yoke::cover({array("src").shape()[0] * sixteens}, {config.get<int>("GROUP")}),
              array("parameters"), array("src").buffer(), array("dest").buffer(), sixteens, extent_.channels);
}

}  // namespace rfi
