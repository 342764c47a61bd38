// Deciding whether to tune at all.
#include <yoke/autotune.hpp>

#include "array/copy/host_copy.hpp"
#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/log.hpp"
#include "runtime/context/context_state.hpp"
#include "tuning/mode.hpp"
#include "tuning/rig.hpp"
#include "tuning/winners.hpp"

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

/// Another device's winner may need more than this one has.
bool works_here(const Context& context, const TuningProblem& problem, const Config& config) {
    std::optional<Rig> rig;
    try {
        rig.emplace(context, problem, false);
    } catch (const DeviceLost&) {
        throw;
    } catch (const std::exception& error) {
        log(Level::info, "{} cannot try {}: {}", problem.name, config.to_string(), error.what());
        return false;
    }
    // It has won elsewhere, so if it changes nothing here, that is for want of anything to change.
    rig->allow_idle();
    const bool works = rig->passes(problem, config);
    rig->put_back();
    return works;
}

Config without_tuning(const Context& context, const TuningProblem& problem) {
    for (const Match& match : find_winners(problem, context.device().info())) {
        if (match.exact || works_here(context, problem, match.config)) return match.config;
    }
    if (!problem.default_config) {
        fail<Error>("YOKE_TUNE is never, but {} has neither a stored result nor a default_config", problem.name);
    }
    return *problem.default_config;
}

}  // namespace

void TuningProblem::expect_values(const Array& array, const void* values, std::size_t count,
                                  const Tolerance& tolerance) {
    if (to_int64(count) != array.size()) {
        fail("an output of shape {} cannot be expected to hold {} values", array.shape().to_string(), count);
    }
    outputs.push_back({array, contiguous_copy(Array::borrow(values, array.dtype(), array.shape())), {}, tolerance});
}

void TuningProblem::expect_outputs_of(const Context& context, const Work& reference) {
    if (!reference) fail("the reference of {} is an empty function", name);
    Rig rig{context, *this, false};
    const std::vector<Array> results = rig.outputs_of(reference);
    rig.put_back();
    for (std::size_t i = 0; i != outputs.size(); ++i) outputs[i].expected = results[i];
}

std::optional<Config> find_tuned(const Context& context, const TuningProblem& problem) {
    const std::vector<Match> matches = find_winners(problem, context.device().info());
    return matches.empty() ? std::nullopt : std::optional{matches.front().config};
}

Config autotune(const Context& context, const TuningProblem& problem, const TuningOptions& options) {
    const TuneMode mode = tune_mode();
    Access::state(context).health().require();
    if (mode == TuneMode::never) return without_tuning(context, problem);

    TuningOptions chosen = options;
    chosen.afresh = options.afresh || mode == TuneMode::afresh;
    if (!chosen.afresh) {
        const std::vector<Match> matches = find_winners(problem, context.device().info());
        if (!matches.empty() && matches.front().exact) return matches.front().config;
    }
    return tune(context, problem, chosen).best;
}

}  // namespace v2
}  // namespace yoke
