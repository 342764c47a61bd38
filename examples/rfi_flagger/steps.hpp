// The flagger's four steps. Between the first and the last, a baseline's channels lie side by side.
#pragma once

#include "settings.hpp"
#include "step.hpp"

namespace rfi {

struct Extent {
    int channels = 0;
    int baselines = 0;
};

/// From the visibilities "src", and perhaps "input_flags", to the deviations "dest".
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

/// From the deviations "src" and "noise" to "dest", which has a word of flags for each 32 channels of each baseline.
class Threshold final : public Step {
public:
    Threshold(const yoke::CommandQueue& queue, Extent extent);

private:
    void launch(const yoke::CommandQueue& on, const yoke::Kernel& kernel, const yoke::Config& config) const override;

    Extent extent_;
};

/// From those words, "src", to a byte for each sample, "dest".
class Unpack final : public Step {
public:
    Unpack(const yoke::CommandQueue& queue, Extent extent);

private:
    void launch(const yoke::CommandQueue& on, const yoke::Kernel& kernel, const yoke::Config& config) const override;

    Extent extent_;
};

}  // namespace rfi
