// What the flagger is asked to do.
#pragma once

#include <cstdint>

namespace rfi {

/// Which samples are known to be bad beforehand.
enum class InputFlags : std::uint8_t { none, per_channel, per_sample };

inline constexpr int max_width = 255;
inline constexpr std::int64_t max_channels = std::int64_t{1} << 28;

struct Settings {
    int width = 13;     ///< Of the median filter, in channels. It is odd.
    float sigmas = 11;  ///< The threshold for a single sample, in standard deviations of the noise.
};

}  // namespace rfi
