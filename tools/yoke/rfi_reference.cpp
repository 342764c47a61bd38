#include "rfi_reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace yoke::tool::rfi_reference {
namespace {

constexpr double invalid = std::numeric_limits<double>::quiet_NaN();

/// Leaves out NaN.
double median(std::vector<double> values) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    if (values.empty()) return invalid;
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

std::vector<double> deviations(std::span<const double> amplitudes, int width) {
    const auto half = static_cast<std::size_t>(width / 2);
    std::vector<double> result(amplitudes.size());
    for (std::size_t i = 0; i != amplitudes.size(); ++i) {
        const auto window = amplitudes.first(std::min(i + half + 1, amplitudes.size())).subspan(i - std::min(i, half));
        if (!std::isnan(amplitudes[i])) result[i] = amplitudes[i] - median({window.begin(), window.end()});
    }
    return result;
}

double noise(std::span<const double> deviations) {
    std::vector<double> sizes;
    for (const double deviation : deviations) {
        if (deviation != 0) sizes.push_back(std::abs(deviation));
    }
    return 1.4826 * median(sizes);
}

std::vector<std::uint8_t> flags(std::span<const std::complex<float>> vis, std::span<const std::uint8_t> input_flags,
                                const RfiOptions& options) {
    std::vector<double> amplitudes(vis.size());
    for (std::size_t i = 0; i != vis.size(); ++i) {
        amplitudes[i] = !input_flags.empty() && input_flags[i] != 0 ? invalid : std::abs(std::complex<double>{vis[i]});
    }
    std::vector<double> values = deviations(amplitudes, options.width);
    std::vector<std::uint8_t> result(vis.size());
    double threshold = noise(values) * options.sigmas;
    for (std::size_t run = 1; run <= 8; run *= 2, threshold /= 1.2) {
        for (std::size_t i = 0; i != values.size(); ++i) {
            if (result[i] != 0) values[i] = threshold;
        }
        for (std::size_t first = 0; first + run <= values.size(); ++first) {
            if (std::accumulate(&values[first], &values[first] + run, 0.0) > static_cast<double>(run) * threshold) {
                std::fill_n(&result[first], run, 1);
            }
        }
    }
    return result;
}

void simulate(std::span<std::complex<float>> vis, std::size_t baselines, std::uint64_t seed) {
    std::mt19937_64 engine{seed};
    std::vector<unsigned> run_left(baselines);
    std::vector<float> strength(baselines);
    const std::size_t channels = vis.size() / baselines;
    for (std::size_t channel = 0; channel != channels; ++channel) {
        const float background = 20 + 10 * static_cast<float>(channel) / static_cast<float>(channels);
        for (std::size_t baseline = 0; baseline != baselines; ++baseline) {
            // One draw to a sample, as the standard's normal distribution would take seconds for a full-sized array.
            const std::uint64_t bits = engine();
            const auto uniform = [&](unsigned shift) {
                return static_cast<float>(static_cast<std::int16_t>(bits >> shift)) / 32768;
            };
            if (bits % 449 == 0) {
                run_left[baseline] = 1 + bits % 8;
                strength[baseline] = 15 + 12 * uniform(24);
            }
            const float interference = run_left[baseline] != 0 ? (--run_left[baseline], strength[baseline]) : 0;
            vis[channel * baselines + baseline] = {background + interference + uniform(0) + uniform(16) + uniform(32),
                                                   uniform(48)};
        }
    }
}

}  // namespace yoke::tool::rfi_reference
