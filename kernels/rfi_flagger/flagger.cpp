#include "flagger.hpp"

#include <string>

namespace rfi {
namespace {

// The kernels count a chunk's blocks of flags in 32 bits.
constexpr std::int64_t max_padded_samples = std::int64_t{1} << 36;

void check(Extent extent, int width) {
    if (width < 1 || width > max_width || width % 2 == 0) {
        throw yoke::InvalidArgument{"the width is " + std::to_string(width) + ", not an odd number from 1 to " +
                                    std::to_string(max_width)};
    }
    if (extent.channels < 1 || extent.channels > max_channels || extent.baselines < 1 ||
        (extent.channels + std::int64_t{32}) * (extent.baselines + std::int64_t{128}) > max_padded_samples) {
        throw yoke::InvalidArgument{"a chunk of " + std::to_string(extent.channels) + " channels and " +
                                    std::to_string(extent.baselines) + " baselines is empty or too large"};
    }
}

}  // namespace

Flagger::Flagger(const yoke::CommandQueue& queue, Extent extent, int width, InputFlags input_flags) : Sequence{queue} {
    check(extent, width);
    steps_ = {&add<Background>("background", extent, width, input_flags), &add<Noise>("noise", extent),
              &add<Threshold>("threshold", extent), &add<Unpack>("unpack", extent)};
    connect("parameters", {"background:parameters", "noise:parameters", "threshold:parameters", "unpack:parameters"});
    connect("vis", {"background:src"});
    if (input_flags != InputFlags::none) connect("input_flags", {"background:input_flags"});
    connect("deviations", {"background:dest", "noise:src", "threshold:src"});
    connect("peaks", {"background:peaks", "threshold:peaks"});
    connect("noises", {"noise:dest", "threshold:noise"});
    connect("packed", {"threshold:dest", "unpack:src"});
    connect("flags", {"unpack:dest"});
    alias("scratch", {"deviations", "flags"});

    const bool can_map = queue.context().device().info().mapped_memory().kind != yoke::MappedMemory::Kind::none;
    if (can_map) slot("parameters").allocate_in(yoke::Memory::mapped);
    allocate();
}

void Flagger::set_parameters(const Parameters& parameters) {
    if (const std::int64_t room = slot("vis").shape()[1]; parameters.baselines < 1 || parameters.baselines > room) {
        throw yoke::InvalidArgument{"a chunk holds 1 to " + std::to_string(room) + " baselines, not " +
                                    std::to_string(parameters.baselines)};
    }
    const yoke::DeviceArray<Parameters> on_device = array<Parameters>("parameters");
    if (on_device.memory() == yoke::Memory::mapped) {
        yoke::MappedArray<Parameters>{on_device}.host()(0) = parameters;
    } else {
        on_device.set(queue(), std::span{&parameters, 1});
    }
}

void Flagger::tune() {
    for (Step* step : steps_) {
        step->tune();
        step->run();
    }
}

}  // namespace rfi
