// The phrases that the terminal and the reports share.
#include "report/report.hpp"

#include <fmt/core.h>

#include <array>

namespace yoke::tool {

std::vector<ProblemFile::Metric> TuningReport::figures(const TuningTrial& trial) const {
    std::vector<ProblemFile::Metric> all;
    if (file != nullptr) all = file->metrics(trial);
    if (result.joules) all.insert(all.begin(), {"energy", trial.joules});
    return all;
}

std::string format_figure(std::optional<double> value) {
    return value ? fmt::format("{:.4g}", *value) : "–";
}

std::string describe(TuningResult::Check check) {
    switch (check) {
        case TuningResult::Check::reference: return "checked against the reference";
        case TuningResult::Check::default_config: return "compared with the default configuration's output";
        case TuningResult::Check::first_working: return "compared with the first working configuration's output";
        case TuningResult::Check::unchecked: break;
    }
    return "unchecked";
}

std::string format_seconds(double seconds) {
    if (seconds == 0) return "0 s";
    constexpr std::array units{"ns", "us", "ms", "s"};
    std::size_t unit = 0;
    double amount = seconds * 1e9;
    // Each limit is where rounding would bring a fourth digit.
    for (; amount >= 999.5 && unit + 1 < units.size(); ++unit) amount /= 1000;
    const int decimals = amount < 9.995 ? 2 : amount < 99.95 ? 1 : 0;
    return fmt::format("{:.{}f} {}", amount, decimals, units.at(unit));
}

}  // namespace yoke::tool
