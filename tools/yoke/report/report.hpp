// What `yoke tune` writes: results for other tools, and a page for people.
#pragma once

#include <yoke/autotune.hpp>
#include <yoke/device.hpp>
#include <yoke/problem_file.hpp>

#include <string>

namespace yoke::tool {

/// A tuning run, which has no winner if every trial failed.
struct TuningReport {
    std::string problem_name;
    const DeviceInfo& device;
    const TuningResult& result;
    const ProblemFile* file = nullptr;
    TuningProblem::Objective objective = TuningProblem::Objective::time;

    /// The file's metrics for a trial, after its energy in joules if the winner has one. Every trial has the same
    /// names.
    [[nodiscard]] std::vector<ProblemFile::Metric> figures(const TuningTrial& trial) const;
};

/// Every trial as JSON, in the T4 format that Kernel Tuner and KTT share.
std::string t4_results(const TuningReport& report);

/// One page that needs no other file. Its size is bounded, however many trials there are.
std::string html_report(const TuningReport& report);

/// "checked against the reference", "unchecked" and so on.
std::string describe(TuningResult::Check check);

/// Three significant digits and a unit that suits them: "12.3 us", "1.20 ms".
std::string format_seconds(double seconds);

/// Four significant digits, or a dash for none.
std::string format_figure(std::optional<double> value);

}  // namespace yoke::tool
