// The flagger's four steps. The deviations are baselines x channels, and the other arrays the other way round.
#pragma once

#include "settings.hpp"
#include "step.hpp"

namespace rfi {

struct Extent {
    int channels = 0;
    int baselines = 0;
};

/// From the visibilities "src", and perhaps "input_flags", to the deviations "dest", and the "peaks" of each eight.
class Background final : public Step {
public:
    Background(const yoke::CommandQueue& queue, Extent extent, int width, InputFlags input_flags);

private:
    void launch(const yoke::CommandQueue& on, const yoke::Kernel& kernel, const yoke::Config& config) const override;

    Extent extent_;
    InputFlags input_flags_;
};

/// From the deviations "src" to each baseline's noise, "dest".
class Noise final : public Step {
public:
    Noise(const yoke::CommandQueue& queue, Extent extent);

private:
    void launch(const yoke::CommandQueue& on, const yoke::Kernel& kernel, const yoke::Config& config) const override;

    Extent extent_;
};

/// From the deviations "src", "peaks" and "noise" to "dest", which has a byte of flags for each eight channels.
class Threshold final : public Step {
public:
    Threshold(const yoke::CommandQueue& queue, Extent extent);

private:
    void launch(const yoke::CommandQueue& on, const yoke::Kernel& kernel, const yoke::Config& config) const override;

    Extent extent_;
};

/// From those bytes, "src", to a byte for each sample, "dest".
class Unpack final : public Step {
public:
    Unpack(const yoke::CommandQueue& queue, Extent extent);

private:
    void launch(const yoke::CommandQueue& on, const yoke::Kernel& kernel, const yoke::Config& config) const override;

    Extent extent_;
};

}  // namespace rfi
