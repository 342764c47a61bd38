// Results in the T4 format, version 1.0.0, with the metadata that version 1.1.0 adds.
#include "json.hpp"
#include "report/report.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <numeric>

namespace yoke::tool {
namespace {

double milliseconds(double seconds) {
    return seconds * 1e3;
}

const char* invalidity(TuningTrial::Status status) {
    switch (status) {
        case TuningTrial::Status::ok: return "correct";
        case TuningTrial::Status::compile_failed: return "compile";
        case TuningTrial::Status::wrong: return "correctness";
        case TuningTrial::Status::timed_out: return "timeout";
        case TuningTrial::Status::launch_failed:
        case TuningTrial::Status::crashed: break;
    }
    return "runtime";
}

Json metadata(const TuningReport& report) {
    return {{"timeunit", "milliseconds"},
            {"compute_api", report.device.capabilities.native_language == Language::cuda ? "CUDA" : "OpenCL"},
            {"platform", report.device.platform},
            {"device", report.device.name},
            {"autotuner", "Yoke"},
            {"autotuner_version", YOKE_VERSION},
            {"timestamp", fmt::format("{:%Y-%m-%d %H:%M:%S} UTC", fmt::gmtime(std::time(nullptr)))},
            // Not part of T4, but without this a reader would take "correct" for "checked".
            {"output_check", describe(report.result.check)}};
}

Json configuration(const Config& config) {
    Json values = Json::object();
    for (const Config::Entry& entry : config) {
        values[entry.first] = std::visit([](const auto& value) { return Json(value); }, entry.second.variant());
    }
    return values;
}

Json times(const TuningTrial& trial, double started_after) {
    Json runtimes = Json::array();
    for (const double sample : trial.samples) runtimes.push_back(milliseconds(sample));
    // Compiling overlaps other trials, so the parts can come to more than the whole.
    const double accounted_for =
        std::accumulate(trial.samples.begin(), trial.samples.end(), trial.compile_seconds + trial.check_seconds);
    const double remainder = std::max(0.0, trial.finished_after - started_after - accounted_for);
    return {{"compilation_time", milliseconds(trial.compile_seconds)},  // The schema's spelling,
            {"compilation", milliseconds(trial.compile_seconds)},       // and the one that other tools read.
            {"framework", milliseconds(remainder)},
            {"search_algorithm", 0},  // It is not timed apart, so it counts as framework.
            {"validation", milliseconds(trial.check_seconds)},
            {"runtimes", std::move(runtimes)}};
}

/// For a failure, the words that Kernel Tuner writes in place of a time.
Json measured_time(const TuningTrial& trial) {
    if (trial.status == TuningTrial::Status::ok) return milliseconds(trial.seconds);
    return trial.status == TuningTrial::Status::compile_failed ? "CompilationFailedConfig" : "RuntimeFailedConfig";
}

Json to_json(const TuningReport& report, const TuningTrial& trial, double started_after) {
    Json measurements = Json::array();
    measurements.push_back({{"name", "time"}, {"value", measured_time(trial)}, {"unit", "ms"}});
    for (const auto& [name, value] : report.figures(trial)) {
        if (value) measurements.push_back({{"name", name}, {"value", *value}, {"unit", name == "energy" ? "J" : ""}});
    }
    Json result{
        {"configuration", configuration(trial.config)},
        {"times", times(trial, started_after)},
        {"invalidity", invalidity(trial.status)},
        {"correctness", trial.status == TuningTrial::Status::ok ? 1 : 0},
        {"measurements", measurements},
        {"objectives", Json::array({report.objective == TuningProblem::Objective::energy ? "energy" : "time"})}};
    if (!trial.message.empty()) result["message"] = trial.message;
    return result;
}

}  // namespace

std::string t4_results(const TuningReport& report) {
    Json document{{"schema_version", "1.0.0"}, {"metadata", metadata(report)}, {"results", Json::array()}};
    double started_after = 0;
    for (const TuningTrial& trial : report.result.trials) {
        document["results"].push_back(to_json(report, trial, started_after));
        started_after = trial.finished_after;
    }
    // A compiler's log need not be UTF-8.
    return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace yoke::tool
