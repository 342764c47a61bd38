// The sections of the report page.
#include "report/analysis.hpp"
#include "report/charts.hpp"
#include "report/escape.hpp"
#include "report/report.hpp"
#include "report/style.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace yoke::tool {
namespace {

// What keeps the page small. The T4 results leave nothing out.
constexpr std::size_t max_values_per_chart = 128;
constexpr std::size_t max_table_rows = 15;
constexpr std::size_t max_cell_bytes = 40;
constexpr std::size_t max_groups_per_status = 8;
constexpr std::size_t max_message_bytes = 3000;

/// "1 trial", "2 trials".
std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string ratio(double seconds, double base_seconds) {
    return base_seconds > 0 ? fmt::format("{:.2f}×", seconds / base_seconds) : "–";
}

std::string config_markup(const Config& config) {
    std::string html;
    for (const auto& [name, value] : config) {
        html += fmt::format("<code>{}={}</code> ", escape_html(name), escape_html(value.to_string()));
    }
    return html;
}

std::string figure(const std::string& number, const std::string& caption) {
    return fmt::format("<div><b>{}</b><small>{}</small></div>", number, caption);
}

std::string summary(const TuningReport& report, const Ranking& ranking) {
    const TuningResult& result = report.result;
    std::string figures;
    std::string facts;
    if (ranking.empty()) {
        facts = "<dt>Winner<dd class=\"warning\">none: no configuration worked";
    } else {
        figures = figure(format_seconds(result.seconds), "the winner's time");
        facts = fmt::format("<dt>Winner<dd>{}<dt>Outputs<dd{}>{}", config_markup(result.best),
                            result.check == TuningResult::Check::unchecked ? " class=\"warning\"" : "",
                            describe(result.check));
    }
    if (ranking.size() > 1) {
        const double median = median_seconds(ranking);
        figures += figure(ratio(median, result.seconds), "speed-up over the median, " + format_seconds(median));
    }
    figures += figure(std::to_string(result.trials.size()), "tried, of " + counted(result.space_size, "configuration"));
    figures += figure(std::to_string(result.trials.size() - ranking.size()), "failed");
    const DeviceInfo& device = report.device;
    facts += fmt::format("<dt>Device<dd>{} <span class=\"note\">({}, {}, driver {})</span>", escape_html(device.name),
                         escape_html(device.backend), escape_html(device.platform), escape_html(device.driver_version));
    return fmt::format("<div class=\"figures\">{}</div>\n<dl>{}</dl>\n", figures, facts);
}

std::string heading(std::string_view title, std::string_view note) {
    return fmt::format("<h2>{}</h2>\n<p class=\"note\">{}</p>\n", title, note);
}

std::string progress_section(std::span<const TuningTrial> trials, const Ranking& ranking) {
    return heading("Best so far",
                   "The dots are trials that worked (a sample, if there are thousands), placed by when they finished. "
                   "Lower is faster, on a logarithmic scale.") +
           progress_chart(trials, ranking) + '\n';
}

std::string effects_section(const std::vector<ParameterEffect>& effects, const Ranking& ranking) {
    if (effects.empty()) return {};
    // The charts share an axis, so that the parameters that matter stand out.
    double slowest_median = 0;
    for (const ParameterEffect& effect : effects) {
        for (const ValueEffect& value : effect.values) {
            if (!value.working.empty()) slowest_median = std::max(slowest_median, median_seconds(value.working));
        }
    }
    const RuntimeAxis runtime{ranking.front()->seconds, slowest_median};
    std::string html = heading("Effect of each parameter",
                               "The best (●) and median (○) time of the trials with each value; × if none worked. "
                               "Left is faster. A search favours what works, so medians are not a fair sample.");
    html += "<div class=\"effects\">\n";
    for (const ParameterEffect& effect : effects) {
        html +=
            fmt::format("<section><h3>{}</h3>{}</section>\n", escape_html(effect.name), effect_chart(effect, runtime));
    }
    return html + "</div>\n";
}

std::string top_section(const TuningReport& report, const Ranking& ranking,
                        const std::vector<ParameterEffect>& varied) {
    std::string html = heading("Fastest configurations",
                               "Times from the search. The finalists were timed again to choose the winner (★).");
    html += "<div class=\"scroll\"><table>\n<tr><th>#<th>Time<th>Relative";
    for (const ProblemFile::Metric& each : report.figures(*ranking.front()))
        html += "<th>" + escape_html(each.name, max_cell_bytes);
    for (const ParameterEffect& parameter : varied) html += "<th>" + escape_html(parameter.name, max_cell_bytes);
    for (std::size_t place = 0; place < ranking.size(); ++place) {
        const TuningTrial& trial = *ranking[place];
        const bool won = trial.config == report.result.best;
        if (place >= max_table_rows && !won) continue;
        html += fmt::format("\n{}{}<td>{}<td>{}", won ? "<tr class=\"winner\"><td>★ " : "<tr><td>", place + 1,
                            format_seconds(trial.seconds), ratio(trial.seconds, ranking.front()->seconds));
        for (const ProblemFile::Metric& each : report.figures(trial)) html += "<td>" + format_figure(each.value);
        for (const ParameterEffect& parameter : varied) {
            const Value* value = trial.config.find(parameter.name);
            html += "<td>" + (value != nullptr ? escape_html(value->to_string(), max_cell_bytes) : "");
        }
    }
    return html + "\n</table></div>\n";
}

/// The line that says most: a compiler's log often opens with a preamble or with warnings.
std::string_view headline(std::string_view message) {
    std::size_t inside = message.find("error");
    if (inside == std::string_view::npos) inside = message.find_first_not_of(" \r\n");
    if (inside == std::string_view::npos) return "(no message)";
    const std::size_t previous_end = message.rfind('\n', inside);
    if (previous_end != std::string_view::npos) message.remove_prefix(previous_end + 1);
    return message.substr(0, message.find('\n'));
}

std::string failure_details(const FailureGroup& group) {
    const std::string& message = group.first->message;
    return fmt::format("<details><summary><b>{}×</b> {}</summary><pre>{}</pre><p>First with {}</p></details>\n",
                       group.count, escape_html(headline(message)), escape_html(message, max_message_bytes),
                       config_markup(group.first->config));
}

std::size_t trial_count(std::span<const FailureGroup> groups) {
    std::size_t count = 0;
    for (const FailureGroup& group : groups) count += group.count;
    return count;
}

std::string failures_section(std::span<const TuningTrial> trials) {
    using enum TuningTrial::Status;
    std::string html;
    for (const TuningTrial::Status status : {wrong, crashed, timed_out, compile_failed, launch_failed}) {
        const std::vector<FailureGroup> groups = group_failures(trials, status);
        if (groups.empty()) continue;
        html += fmt::format("<h3>{}: {}</h3>\n", to_string(status), counted(trial_count(groups), "trial"));
        const auto shown = std::span{groups}.first(std::min(groups.size(), max_groups_per_status));
        for (const FailureGroup& group : shown) html += failure_details(group);
        if (const auto rest = std::span{groups}.subspan(shown.size()); !rest.empty()) {
            html += fmt::format("<p class=\"note\">And {}, with {}.</p>\n", counted(trial_count(rest), "more trial"),
                                counted(rest.size(), "other message"));
        }
    }
    return heading("Failures", html.empty() ? "No trial failed." : "By status and message, the commonest first.") +
           html;
}

}  // namespace

std::string html_report(const TuningReport& report) {
    const std::vector<TuningTrial>& trials = report.result.trials;
    const Ranking ranking = rank(trials);
    std::string body = summary(report, ranking);
    if (!ranking.empty()) {
        const std::vector<ParameterEffect> effects = parameter_effects(trials, max_values_per_chart);
        body += progress_section(trials, ranking);
        body += effects_section(effects, ranking);
        body += top_section(report, ranking, effects);
    }
    body += failures_section(trials);
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}: tuning report</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
<p class="note">Tuned by Yoke {2}</p>
{3}</body>
</html>
)",
                       escape_html(report.problem_name), report_style, YOKE_VERSION, body);
}

}  // namespace yoke::tool
