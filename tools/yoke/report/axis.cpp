#include "report/axis.hpp"

#include "report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace yoke::tool {
namespace {

constexpr int max_ticks = 4;  // As many labels as fit side by side on a phone.

/// A coarse timer can give zero, which has no logarithm.
double plottable(double seconds) {
    return std::fmin(std::fmax(seconds, 1e-9), 1e9);
}

/// The multiples, from `low` to `high`, of a step that is 1, 2 or 5 times a power of ten.
std::vector<double> round_numbers(double low, double high) {
    const double least_step = (high - low) / max_ticks;
    const double power = std::pow(10, std::floor(std::log10(least_step)));
    const double step = power * (least_step < 2 * power ? 2 : least_step < 5 * power ? 5 : 10);
    std::vector<double> numbers;
    for (auto i = std::lround(std::ceil(low / step)); static_cast<double>(i) * step <= high; ++i) {
        numbers.push_back(static_cast<double>(i) * step);
    }
    return numbers;
}

/// Powers of ten from `low` to `high`, with round numbers between them if there is room.
std::vector<double> round_magnitudes(double low, double high) {
    const double decades = std::log10(high / low);
    std::vector<double> factors{1};
    if (decades < 2) factors = decades < 1.3 ? std::vector<double>{1, 2, 5} : std::vector<double>{1, 3};
    const int stride = static_cast<int>(std::ceil(decades / max_ticks));
    std::vector<double> numbers;
    for (int exponent = static_cast<int>(std::floor(std::log10(low))); exponent <= std::log10(high);
         exponent += stride) {
        for (const double factor : factors) {
            const double number = factor * std::pow(10, exponent);
            if (low <= number && number <= high) numbers.push_back(number);
        }
    }
    return numbers;
}

}  // namespace

ElapsedAxis::ElapsedAxis(double total_seconds) : total_{total_seconds > 0 ? plottable(total_seconds) : 1} {}

double ElapsedAxis::position(double seconds) const {
    return 100 * std::clamp(seconds / total_, 0.0, 1.0);
}

std::vector<Tick> ElapsedAxis::ticks() const {
    struct Unit {
        double seconds;
        const char* name;
    };
    const Unit unit = total_ > 4 * 3600 ? Unit{3600, "h"} : total_ > 4 * 60 ? Unit{60, "min"} : Unit{1, "s"};
    std::vector<Tick> ticks;
    for (const double amount : round_numbers(0, total_ / unit.seconds)) {
        ticks.push_back({position(amount * unit.seconds), fmt::format("{:g} {}", amount, unit.name)});
    }
    return ticks;
}

RuntimeAxis::RuntimeAxis(double fastest, double slowest) : low_{plottable(fastest)}, high_{plottable(slowest)} {
    // The margin keeps marks off the edges, and gives a single time a range to stand in.
    const double margin = std::max(1.05, std::pow(high_ / low_, 0.04));
    low_ /= margin;
    high_ *= margin;
}

double RuntimeAxis::position(double seconds) const {
    return 100 * std::log(plottable(seconds) / low_) / std::log(high_ / low_);
}

std::vector<Tick> RuntimeAxis::ticks() const {
    std::vector<Tick> ticks;
    for (const double seconds : high_ < 5 * low_ ? round_numbers(low_, high_) : round_magnitudes(low_, high_)) {
        ticks.push_back({position(seconds), format_seconds(seconds)});
    }
    return ticks;
}

}  // namespace yoke::tool
