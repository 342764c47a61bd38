// The flagger's four steps. The deviations are baselines x channels, and the other arrays the other way round.
#pragma once

#include "rfi_flagger/step.hpp"

#include <yoke/rfi_flagger.hpp>

namespace yoke::rfi {

/// From the visibilities "src", and perhaps "input_flags", to the deviations "dest", and the "peaks" of each eight.
class Background final : public Step {
public:
    Background(const CommandQueue& queue, Extent extent, const RfiOptions& options);

private:
    void launch(const CommandQueue& on, const Kernel& kernel, const Config& config,
                std::uint32_t baselines) const override;

    RfiOptions::InputFlags input_flags_;
};

/// From the deviations "src" to each baseline's noise, "dest".
class Noise final : public Step {
public:
    Noise(const CommandQueue& queue, Extent extent);

private:
    void launch(const CommandQueue& on, const Kernel& kernel, const Config& config,
                std::uint32_t baselines) const override;
};

/// From the deviations "src", "peaks" and "noise" to "dest", which has a byte of flags for each eight channels.
class Threshold final : public Step {
public:
    Threshold(const CommandQueue& queue, Extent extent, float sigmas);

private:
    void launch(const CommandQueue& on, const Kernel& kernel, const Config& config,
                std::uint32_t baselines) const override;

    float sigmas_;
};

/// From those bytes, "src", to a byte for each sample, "dest".
class Unpack final : public Step {
public:
    Unpack(const CommandQueue& queue, Extent extent);

private:
    void launch(const CommandQueue& on, const Kernel& kernel, const Config& config,
                std::uint32_t baselines) const override;
};

}  // namespace yoke::rfi
