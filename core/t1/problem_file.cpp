#include <yoke/problem_file.hpp>

#include "base/fail.hpp"
#include "base/log.hpp"
#include "t1/bind.hpp"
#include "t1/compile.hpp"
#include "t1/problem.hpp"

#include <cmath>

namespace yoke {
inline namespace v2 {

struct detail::ProblemFileState {
    t1::Problem problem;
    std::optional<double> tolerance;
    bool check;
};

namespace {

t1::Warn listener(const ProblemFileOptions& options) {
    return options.on_warning ? options.on_warning : t1::Warn{detail::notify};
}

detail::ProblemFileState load(const std::string& path, const ProblemFileOptions& options) {
    if (options.tolerance && !(std::isfinite(*options.tolerance) && *options.tolerance >= 0)) {
        fail("the tolerance is {}, not a finite number of 0 or more", *options.tolerance);
    }
    return {t1::load_problem(path, listener(options)), options.tolerance, options.check};
}

void require_language(const ProblemFile& file, const t1::Problem& problem, const Context& context) {
    if (const DeviceInfo& device = context.device().info(); !file.runs_on(device)) {
        fail<Unsupported>("{} is in a language that the {} backend does not compile", problem.kernel.file.string(),
                          device.backend);
    }
}

}  // namespace

ProblemFile::ProblemFile(const std::string& path, const ProblemFileOptions& options)
    : state_{std::make_shared<const detail::ProblemFileState>(load(path, options))} {}

SearchSpace ProblemFile::load_space(const std::string& path, const ProblemFileOptions& options) {
    return t1::load_space(path, listener(options));
}

const SearchOptions& ProblemFile::search_options() const noexcept {
    return state_->problem.search;
}

bool ProblemFile::runs_on(const DeviceInfo& device) const noexcept {
    const Language language = state_->problem.language;
    return language == Language::portable || language == device.capabilities.native_language;
}

TuningProblem ProblemFile::tuning_problem(const Context& context) const {
    const auto& [file, tolerance, check] = *state_;
    require_language(*this, file, context);
    TuningProblem problem = t1::bind(file, context, tolerance.has_value());
    // Verdicts that were reached by one check must not be taken for another's, so the key names the check.
    if (tolerance) {
        problem.key.set("tolerance", *tolerance);
        for (TuningOutput& output : problem.outputs)
            output.tolerance = {*tolerance, *tolerance, output.tolerance.equal_nan};
    }
    if (!check) {
        problem.key.set("checked", false);
        problem.outputs.clear();
        problem.read_only.clear();
    }
    return problem;
}

ProblemFile::Compiled ProblemFile::compile(const Context& context, const Config& config) const {
    const t1::Problem& problem = state_->problem;
    require_language(*this, problem, context);
    if (!problem.space.contains(config))
        fail("the configuration {{{}}} is not in the space of {}", config.to_string(), problem.kernel.name);
    return t1::compile(problem, problem.kernel, context, config);
}

std::vector<ProblemFile::Metric> ProblemFile::metrics(const TuningTrial& trial) const {
    return state_->problem.metrics.of(trial);
}

}  // namespace v2
}  // namespace yoke
