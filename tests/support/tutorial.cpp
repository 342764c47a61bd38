// The tutorial's program, held against the definition of a polyphase filter bank.
#include <yoke/yoke.hpp>

#include <complex>
#include <iostream>
#include <numbers>
#include <random>

namespace {

double power_in(int channel, const yoke::HostArray<std::int8_t>& samples, std::int64_t taps) {
    const std::int64_t width = samples.shape()[1];
    std::vector<std::complex<double>> response;
    for (std::int64_t i = 0; i < taps * width; ++i) {
        const double turns = (static_cast<double>(i) + 0.5) / static_cast<double>(width);
        const double angle = std::numbers::pi * (turns - static_cast<double>(taps) / 2);
        const double window = 0.5 - 0.5 * std::cos(2 * std::numbers::pi * turns / static_cast<double>(taps));
        response.push_back(std::sin(angle) / angle * window * std::polar(1.0, -2 * std::numbers::pi * channel * turns));
    }
    double power = 0;
    for (std::int64_t frame = 0; frame + taps <= samples.shape()[0]; ++frame) {
        const std::int8_t* sample = &samples(frame, 0);
        std::complex<double> total;
        for (const std::complex<double> weight : response) total += weight * static_cast<double>(*sample++);
        power += std::norm(total);
    }
    return power;
}

}  // namespace

int main() try {
#include "snippets/tutorial_1.inc"
#include "snippets/tutorial_2.inc"
#include "snippets/tutorial_3.inc"
#include "snippets/tutorial_4.inc"
#include "snippets/tutorial_5.inc"
#include "snippets/tutorial_6.inc"
#include "snippets/tutorial_7.inc"
    for (const int channel : {0, 1, 59, 60, 170, 256}) {
        if (const double wanted = power_in(channel, samples, taps);
            !(std::abs(spectrum(channel) / wanted - 1) < 1e-3)) {
            std::cerr << "Channel " << channel << " has " << spectrum(channel) << ", not " << wanted << '\n';
            return 1;
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
