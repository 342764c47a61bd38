#include "tune/worker.hpp"

#include "files.hpp"
#include "report/report.hpp"
#include "tune/compilers.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>

namespace yoke::tool {
namespace {

using Status = TuningTrial::Status;

/// Empty until a trial has worked.
std::string best_so_far(const std::vector<TuningTrial>& trials, TuningProblem::Objective objective) {
    const bool by_energy = objective == TuningProblem::Objective::energy;
    const auto best = std::ranges::min_element(trials, {}, [&](const TuningTrial& trial) {
        return std::pair{trial.status, by_energy ? trial.joules.value_or(HUGE_VAL) : trial.seconds};
    });
    if (best == trials.end() || best->status != Status::ok) return {};
    return fmt::format(", best {}: {}", by_energy ? format_figure(best->joules) + " J" : format_seconds(best->seconds),
                       best->config.to_string());
}

void beat(Step step, double fraction, std::size_t trials, const std::string& best) {
    std::string line = fmt::format("{} {} {} {} tried{}", static_cast<char>(step), fraction, trials, trials, best);
    std::ranges::replace(line, '\n', ' ');
    line += '\n';
    if (write(heartbeat_descriptor, line.data(), line.size()) < 0) throw Error{"the tuning command has gone"};
    // The command clears its progress bar, and then answers, so that the results do not land on it.
    char answer = 0;
    if (step == Step::done && read(heartbeat_descriptor, &answer, 1) < 0) throw Error{"the tuning command has gone"};
}

void write_reports(const TuningReport& report, const TuneOptions& options) {
    if (!options.output.empty() && options.builtin.empty()) write_text(options.output, t4_results(report));
    if (!options.report.empty()) write_text(options.report, html_report(report));
}

void print_summary(const TuningReport& report) {
    const TuningResult& result = report.result;
    std::string failures;
    for (const Status status :
         {Status::compile_failed, Status::launch_failed, Status::wrong, Status::crashed, Status::timed_out}) {
        const auto count = std::ranges::count(result.trials, status, &TuningTrial::status);
        if (count != 0) failures += fmt::format(", {} {}", count, to_string(status));
    }
    fmt::print("Tuned:   {} on {} ({})\n", report.problem_name, report.device.name, report.device.backend);
    fmt::print("Tried:   {} of {} configuration(s){}\n", result.trials.size(), result.space_size, failures);
    fmt::print("Best:    {}\n", result.best.to_string());
    fmt::print("Time:    {}\n", format_seconds(result.seconds));
    const TuningTrial winner{.config = result.best, .seconds = result.seconds, .joules = result.joules};
    for (const auto& [name, value] : report.figures(winner))
        fmt::print("{:<8} {}{}\n", name + ':', format_figure(value), name == "energy" && result.joules ? " J" : "");
    fmt::print("Outputs: {}\n", describe(result.check));
}

int tune_problem_file(const TuneOptions& options) {
    ProblemFileOptions reading{.tolerance = options.tolerance, .check = !options.no_check, .on_warning = print_warning};
    // The first worker has given the warnings.
    if (!options.last_death.empty() || options.compiler) reading.on_warning = [](const std::string& /*warning*/) {};
    const ProblemFile file{options.problem, reading};
    const Context context{default_device([&](const DeviceInfo& device) { return file.runs_on(device); })};
    if (options.compiler) return serve_compiles(context, file, ProblemFile::load_space(options.problem, reading));

    TuningProblem problem = file.tuning_problem(context);
    if (const std::size_t count = Compilers::wanted_for(context.device().info()); count != 0) {
        problem.prepare = [compilers =
                               std::make_shared<Compilers>(options.problem, std::min(count, problem.space.count())),
                           space = problem.space, prepare = problem.prepare](const Config& config) {
            compilers->compile(space, config);
            return prepare(config);
        };
    }
    run_tuning(context, std::move(problem), {.search = file.search_options(), .afresh = options.afresh}, options,
               &file);
    return 0;
}

}  // namespace

TuningResult run_tuning(const Context& context, TuningProblem problem, TuningOptions tuning, const TuneOptions& options,
                        const ProblemFile* file) {
    if (options.budget || options.seconds) {
        tuning.search.budget = options.budget;
        tuning.search.seconds = options.seconds;
    }
    tuning.search.seed = options.seed.value_or(tuning.search.seed);
    if (!options.strategy.empty())
        tuning.search.strategy = options.strategy == "random" ? Strategy::random : Strategy::learning;
    if (options.objective == "energy") problem.objective = TuningProblem::Objective::energy;
    tuning.measure_energy = options.energy;
    tuning.flush_cache = options.flush_cache;
    if (options.no_check) {
        problem.outputs.clear();
        problem.read_only.clear();
    }
    for (TuningOutput& output : problem.outputs) {
        if (options.tolerance) output.tolerance = {*options.tolerance, *options.tolerance, output.tolerance.equal_nan};
    }
    // The command sees how each worker ends, so nothing is banned on less than its word.
    tuning.if_interrupted.reset();
    tuning.failed_process = options.failed_process;
    if (!options.last_death.empty()) tuning.afresh = false;
    if (options.failed_process) {
        tuning.if_interrupted = TuningTrial{.status = options.timed_out ? Status::timed_out : Status::crashed,
                                            .message = options.last_death};
    }

    TuningResult result;
    tuning.on_progress = [&](const TuningProgress& progress) {
        beat(progress.stage == TuningProgress::Stage::compiling ? Step::compiling : Step::running, progress.fraction,
             progress.trials.size(), best_so_far(progress.trials, problem.objective));
        // If all fail there is no result, and the reports are most needed.
        if (std::ranges::count(progress.trials, Status::ok, &TuningTrial::status) == 0) result.trials = progress.trials;
    };
    const TuningReport report{problem.name, context.device().info(), result, file, problem.objective};
    try {
        result = tune(context, problem, tuning);
    } catch (const DeviceLost&) {
        throw;
    } catch (const Error&) {
        beat(Step::done, 1, result.trials.size(), best_so_far(result.trials, problem.objective));
        if (!result.trials.empty()) write_reports(report, options);
        throw;
    }
    beat(Step::done, 1, result.trials.size(), best_so_far(result.trials, problem.objective));
    print_summary(report);
    write_reports(report, options);
    return result;
}

void print_warning(const std::string& warning) {
    fmt::print(stderr, "yoke: warning: {}\n", warning);
}

int run_worker(const TuneOptions& options) {
    // A hanging candidate must not outlive a command that is killed.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
        return options.builtin.empty() ? tune_problem_file(options) : tune_builtin(options);
    } catch (const DeviceLost&) {
        return device_lost_status;
    }
}

}  // namespace yoke::tool
