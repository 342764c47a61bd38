// The flagger as plain host loops in double precision, and data to try it on. The tests and `yoke bench` use them.
#pragma once

#include <yoke/rfi_flagger.hpp>

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

namespace yoke::tool::rfi_reference {

/// An invalid sample's amplitude is NaN.
std::vector<double> deviations(std::span<const double> amplitudes, int width);

/// NaN if there is no deviation but zero.
double noise(std::span<const double> deviations);

/// One baseline's flags. `input_flags` is empty, or has one for each channel.
std::vector<std::uint8_t> flags(std::span<const std::complex<float>> vis, std::span<const std::uint8_t> input_flags,
                                const RfiOptions& options);

/// Fills channels x baselines with noise on a sloping background. About one sample in a hundred has interference, in
/// runs of 1 to 8 channels and at strengths on both sides of the default thresholds.
void simulate(std::span<std::complex<float>> vis, std::size_t baselines, std::uint64_t seed);

}  // namespace yoke::tool::rfi_reference
