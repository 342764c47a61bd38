#include "report/charts.hpp"

#include "report/escape.hpp"
#include "report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace yoke::tool {
namespace {

constexpr std::size_t progress_height = 260;  // Pixels.
constexpr std::size_t row_height = 20;        // Pixels.
constexpr std::size_t max_dots = 3000;
constexpr std::size_t max_row_labels = 20;
constexpr std::size_t max_label_bytes = 11;

std::string ticks_below(const std::vector<Tick>& ticks) {
    std::string svg;
    for (const Tick& tick : ticks) {
        svg += fmt::format(R"(<line class="grid" x1="{0:.1f}%" x2="{0:.1f}%" y2="100%"/>)"
                           R"(<text class="below" x="{0:.1f}%" y="100%" dy="16">{1}</text>)",
                           tick.position, tick.label);
    }
    return svg;
}

std::string label_at_left(double y, const std::string& markup) {
    return fmt::format(R"(<text class="left" x="-8" y="{:.1f}%" dy="4">{}</text>)", y, markup);
}

std::string ticks_at_left(const std::vector<Tick>& ticks) {
    std::string svg;
    for (const Tick& tick : ticks) {
        const double y = 100 - tick.position;
        svg += fmt::format(R"(<line class="grid" x2="100%" y1="{0:.1f}%" y2="{0:.1f}%"/>)", y);
        svg += label_at_left(y, tick.label);
    }
    return svg;
}

std::string chart(const std::string& description, std::size_t height, const std::string& content) {
    return fmt::format(R"(<div class="chart"><svg role="img" aria-label="{}" width="100%" height="{}">)"
                       R"(<rect class="frame" width="100%" height="100%"/>{}</svg></div>)",
                       escape_html(description), height, content);
}

/// A path of round dots, for the trials or an even sample of them.
std::string trial_dots(std::span<const TuningTrial> trials, const ElapsedAxis& elapsed, const RuntimeAxis& runtime) {
    const std::size_t stride = (trials.size() + max_dots - 1) / max_dots;
    std::string path;
    for (std::size_t i = 0; i < trials.size(); i += stride) {
        const TuningTrial& trial = trials[i];
        if (trial.status != TuningTrial::Status::ok) continue;
        path += fmt::format("M{:.1f} {:.1f}h0", elapsed.position(trial.finished_after),
                            100 - runtime.position(trial.seconds));
    }
    return path;
}

/// A path that steps down at each new best.
std::string best_so_far(std::span<const TuningTrial> trials, const ElapsedAxis& elapsed, const RuntimeAxis& runtime) {
    constexpr double least_visible_step = 0.1;
    double drawn_y = std::numeric_limits<double>::lowest();
    std::string path;
    for (const TuningTrial& trial : trials) {
        if (trial.status != TuningTrial::Status::ok) continue;
        const double y = 100 - runtime.position(trial.seconds);
        if (y < drawn_y + least_visible_step) continue;
        const double x = elapsed.position(trial.finished_after);
        path += path.empty() ? fmt::format("M{:.1f} {:.1f}", x, y) : fmt::format("H{:.1f}V{:.1f}", x, y);
        drawn_y = y;
    }
    return path + "H100";
}

std::string value_marks(const ValueEffect& value, double y, double radius, const RuntimeAxis& runtime) {
    const std::string label = escape_html(value.label);
    if (value.working.empty()) {
        return fmt::format(R"(<g><title>{}: none of {} worked</title>)"
                           R"(<text class="failed" x="100%" dx="-12" y="{:.1f}%" dy="4">×</text></g>)",
                           label, value.trial_count, y);
    }
    const double best = value.working.front()->seconds;
    const double median = median_seconds(value.working);
    return fmt::format(R"(<g><title>{0}: best {1}, median {2}, {3} of {4} worked</title>)"
                       R"(<line x1="{5:.1f}%" x2="{6:.1f}%" y1="{7:.1f}%" y2="{7:.1f}%"/>)"
                       R"(<circle class="median" cx="{6:.1f}%" cy="{7:.1f}%" r="{8}"/>)"
                       R"(<circle cx="{5:.1f}%" cy="{7:.1f}%" r="{8}"/></g>)",
                       label, format_seconds(best), format_seconds(median), value.working.size(), value.trial_count,
                       runtime.position(best), runtime.position(median), y, radius);
}

}  // namespace

std::string progress_chart(std::span<const TuningTrial> trials, const Ranking& ranking) {
    const TuningTrial& fastest = *ranking.front();
    const RuntimeAxis runtime{fastest.seconds, ranking.back()->seconds};
    const ElapsedAxis elapsed{std::ranges::max_element(trials, {}, &TuningTrial::finished_after)->finished_after};
    // A path cannot take percentages, so these two lie in a box of 100 by 100 that is stretched to fit.
    const std::string paths = fmt::format(R"(<svg viewBox="0 0 100 100" preserveAspectRatio="none">)"
                                          R"(<path class="trials" d="{}"/><path class="best" d="{}"/></svg>)",
                                          trial_dots(trials, elapsed, runtime), best_so_far(trials, elapsed, runtime));
    const std::string mark =
        fmt::format(R"(<circle cx="{:.1f}%" cy="{:.1f}%" r="5"/>)", elapsed.position(fastest.finished_after),
                    100 - runtime.position(fastest.seconds));
    return chart("The best time so far, against the time spent tuning", progress_height,
                 ticks_below(elapsed.ticks()) + ticks_at_left(runtime.ticks()) + paths + mark);
}

std::string effect_chart(const ParameterEffect& effect, const RuntimeAxis& runtime) {
    const std::size_t rows = effect.values.size();
    const std::size_t rows_per_label = 1 + (rows - 1) / max_row_labels;
    const double radius = rows_per_label == 1 ? 4 : 2;
    std::string svg = ticks_below(runtime.ticks());
    for (std::size_t row = 0; row < rows; ++row) {
        const double y = 100 * (static_cast<double>(row) + 0.5) / static_cast<double>(rows);
        const ValueEffect& value = effect.values[row];
        if (row % rows_per_label == 0) svg += label_at_left(y, escape_html(value.label, max_label_bytes));
        svg += value_marks(value, y, radius, runtime);
    }
    return chart("The best and median time for each value of " + effect.name, rows * row_height / rows_per_label, svg);
}

}  // namespace yoke::tool
