// One tuning run: batches of candidates are compiled together and timed alone, then the best are timed again in turns.
#include <yoke/autotune.hpp>

#include "base/fail.hpp"
#include "base/log.hpp"
#include "runtime/trace/host_slice.hpp"
#include "search/searcher.hpp"
#include "tuning/energy.hpp"
#include "tuning/journal.hpp"
#include "tuning/rig.hpp"
#include "tuning/winners.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <functional>
#include <future>
#include <numeric>
#include <thread>

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

using Status = TuningTrial::Status;
using Stage = TuningProgress::Stage;

constexpr std::size_t most_samples = 9;
constexpr std::size_t fewest_samples = 3;
constexpr double seconds_of_samples = 0.02;

// A candidate whose quickest run is this much slower than the best is not timed further.
constexpr double hopeless = 1.5;

constexpr std::size_t most_finalists = 6;
constexpr double finalist_margin = 1.15;
constexpr int most_final_rounds = 25;
constexpr double seconds_of_final_rounds = 1;

// A learning search must see the scores of one batch to choose the next well.
constexpr std::size_t fewest_batches = 12;

constexpr std::size_t longest_message = 4000;

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>{std::chrono::steady_clock::now() - start_}.count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct Candidate {
    TuningTrial trial;
    TuningProblem::Work work{};
    std::vector<double> energies{};  // In the final round.
    bool short_of_memory = false;    // Perhaps only for now, so the store is not told.

    [[nodiscard]] bool ok() const { return trial.status == Status::ok; }

    void reject(Status status, const std::string& why) {
        trial.status = status;
        trial.message = why.substr(0, longest_message);
        trial.samples.clear();
        trial.seconds = 0;
        trial.joules.reset();
    }

    void reject(Status status, const std::exception& error) {
        reject(status, error.what());
        short_of_memory = dynamic_cast<const OutOfMemory*>(&error) != nullptr;
    }
};

/// A search that may not try everything learns from what the store has of other sizes and devices.
SearchOptions with_stored_prior(SearchOptions options, const TuningProblem& problem, const DeviceInfo& device) {
    if (options.prior.empty() && (options.budget || options.seconds)) options.prior = find_prior(problem, device);
    return options;
}

class Tuner {
public:
    Tuner(const Context& context, const TuningProblem& problem, const TuningOptions& options)
        : problem_{problem},
          options_{options},
          searcher_{problem.space, with_stored_prior(options.search, problem, context.device().info())},
          journal_{problem, context.device().info()},
          rig_{context, problem, options.flush_cache},
          budget_{std::min(options.search.budget.value_or(SIZE_MAX), searcher_.space_size())},
          threads_{options.threads > 0 ? static_cast<std::size_t>(options.threads)
                                       : std::max(std::thread::hardware_concurrency(), 1U)} {}

    TuningResult run() {
        HostSlice slice{"tuning", "tune " + problem_.name};
        resume();
        while (spent() < 1) {
            std::vector<Config> batch = next_batch();
            if (batch.empty()) break;
            try_batch(batch);
        }
        TuningResult result = final_round();
        warn_if_most_were_idle();
        journal_.record_winner(result.best, result.seconds, [&] { report(Stage::final_round, result.best); });
        rig_.put_back();
        log(Level::info, "tuned {}: {}", problem_.name, result.best.to_string());
        slice.note("best", result.best.to_string());
        slice.note("trials", trials_.size());
        return result;
    }

private:
    [[nodiscard]] double elapsed() const { return earlier_seconds_ + clock_.seconds(); }

    [[nodiscard]] bool seeks_energy() const { return problem_.objective == TuningProblem::Objective::energy; }
    [[nodiscard]] bool measures_energy() const { return seeks_energy() || options_.measure_energy; }
    [[nodiscard]] double score(const TuningTrial& trial) const {
        return seeks_energy() ? trial.joules.value_or(HUGE_VAL) : trial.seconds;
    }

    [[nodiscard]] double spent() const {
        const double by_count = static_cast<double>(trials_.size()) / static_cast<double>(budget_);
        return std::max(by_count,
                        options_.search.seconds && !trials_.empty() ? elapsed() / *options_.search.seconds : 0);
    }

    void report(Stage stage, const Config& config) const {
        if (options_.on_progress) options_.on_progress({stage, config, trials_, std::min(spent(), 1.0)});
    }

    [[nodiscard]] bool was_tried(const Config& config) const {
        return std::ranges::find(trials_, config, &TuningTrial::config) != trials_.end();
    }

    void tell(const TuningTrial& trial) {
        searcher_.tell(trial.config, trial.status == Status::ok ? std::optional{score(trial)} : std::nullopt);
        if (trial.status == Status::ok) best_seconds_ = std::min(best_seconds_, trial.seconds);
    }

    /// Keeps a new trial, or a new verdict on an old one.
    void keep(const Candidate& candidate) {
        TuningTrial trial = candidate.trial;
        const auto old = std::ranges::find(trials_, trial.config, &TuningTrial::config);
        trial.finished_after = old != trials_.end() ? old->finished_after : elapsed();
        if (!candidate.short_of_memory) journal_.record(trial);
        if (old != trials_.end()) {
            *old = trial;
        } else {
            tell(trials_.emplace_back(trial));
        }
        report(Stage::finished_trial, trial.config);
    }

    void resume() {
        Journal::Past past = journal_.read(options_.failed_process);
        trials_ = std::move(past.trials);
        if (options_.afresh) {
            journal_.start_afresh();
            std::erase_if(trials_, std::not_fn(is_banned));
            for (TuningTrial& trial : trials_) trial.finished_after = 0;
        }
        if (!trials_.empty()) earlier_seconds_ = trials_.back().finished_after;
        const auto inherited = static_cast<std::size_t>(std::ranges::count_if(trials_, is_inherited));
        budget_ += std::min(inherited, searcher_.space_size() - budget_);
        for (const TuningTrial& trial : trials_) tell(trial);
        for (const Config& config : past.culprits) {
            const auto known = std::ranges::find(trials_, config, &TuningTrial::config);
            if (options_.if_interrupted && (known == trials_.end() || !is_banned(*known)))
                keep({{config, options_.if_interrupted->status, options_.if_interrupted->message}});
        }

        if (problem_.default_config && !was_tried(*problem_.default_config)) try_batch({*problem_.default_config});
        // The candidate whose output served as the reference gives it again, before any other runs. Among inherited
        // trials the default need not be the first.
        const auto is_default = [&](const TuningTrial& trial) { return trial.config == problem_.default_config; };
        if (const auto usual = std::ranges::find_if(trials_, is_default); inherited != 0 && usual != trials_.end())
            std::rotate(trials_.begin(), usual, usual + 1);
        for (std::size_t i = 0; i < trials_.size() && rig_.lacks_reference(); ++i) {
            if (trials_[i].status == Status::ok) revive(trials_[i], Stage::running);
        }
        // One at a time, so that if one of them crashes the compiler it is known which.
        for (const Config& config : past.suspects) {
            if (!was_tried(config) && spent() < 1) try_batch({config});
        }
    }

    std::vector<Config> next_batch() {
        const bool exhaustive = budget_ == searcher_.space_size() && !options_.search.seconds;
        const std::size_t known = options_.search.seconds ? std::min(budget_, 3 * trials_.size()) : budget_;
        // Threads are idle while the last of a batch compiles, so it is large if no choice depends on it.
        const std::size_t size =
            exhaustive ? 4 * threads_ : std::clamp<std::size_t>(known / fewest_batches, 1, threads_);
        std::vector<Config> batch;
        while (batch.size() < std::min(size, budget_ - trials_.size())) {
            std::optional<Config> config = searcher_.ask();
            if (!config) break;
            batch.push_back(std::move(*config));
        }
        return batch;
    }

    [[nodiscard]] Candidate compile(const Config& config) const {
        Candidate candidate{{config}};
        const Stopwatch clock;
        try {
            candidate.work = problem_.prepare(config);
            if (!candidate.work) candidate.reject(Status::compile_failed, "prepare returned no work");
        } catch (const DeviceLost&) {
            throw;
        } catch (const std::exception& error) {
            candidate.reject(Status::compile_failed, error);
        }
        candidate.trial.compile_seconds = clock.seconds();
        return candidate;
    }

    void try_batch(const std::vector<Config>& batch) {
        journal_.hold(batch);
        report(Stage::compiling, batch.front());
        std::vector<Candidate> candidates(batch.size());
        std::atomic<std::size_t> next = 0;
        const auto compile_some = [&] {
            for (std::size_t i = next++; i < batch.size(); i = next++) candidates[i] = compile(batch[i]);
        };
        std::vector<std::future<void>> helpers;
        while (helpers.size() + 1 < std::min(threads_, batch.size()))
            helpers.push_back(std::async(std::launch::async, compile_some));
        compile_some();
        for (std::future<void>& helper : helpers) helper.get();
        journal_.hold({});

        for (Candidate& candidate : candidates) {
            if (&candidate != candidates.data() && spent() >= 1) break;
            if (candidate.ok()) {
                on_device(candidate, Stage::running, [&] {
                    check(candidate);
                    if (candidate.ok()) sample(candidate);
                });
            }
            keep(candidate);
        }
    }

    /// Does something with a candidate, on record first, so that whatever goes wrong is laid at its door.
    void on_device(Candidate& candidate, Stage stage, const std::function<void()>& action) {
        const Config& config = candidate.trial.config;
        journal_.hold({&config, 1});
        report(stage, config);
        HostSlice slice{"trial", config.to_string()};
        try {
            action();
        } catch (const DeviceLost& error) {
            candidate.reject(Status::crashed, error.what());
            keep(candidate);
            fail<DeviceLost>("tuning {}: the device failed with {}: {}", problem_.name, config.to_string(),
                             error.what());
        } catch (const std::exception& error) {
            candidate.reject(Status::launch_failed, error);
        }
        journal_.hold({});
        slice.note("status", to_string(candidate.trial.status));
    }

    void check(Candidate& candidate) {
        const Stopwatch clock;
        if (const std::string fault = rig_.check(candidate.work); !fault.empty())
            candidate.reject(Status::wrong, fault);
        candidate.trial.check_seconds = clock.seconds();
    }

    void sample(Candidate& candidate) {
        std::vector<double>& samples = candidate.trial.samples;
        const auto has_enough = [&] {
            // One slow run may be chance, unless it is far off.
            if (std::ranges::min(samples) > (samples.size() == 1 ? 4 * hopeless : hopeless) * best_seconds_)
                return true;
            const double total = std::accumulate(samples.begin(), samples.end(), 0.0);
            return samples.size() >= (total > seconds_of_samples ? fewest_samples : most_samples);
        };
        do {
            samples.push_back(rig_.time(candidate.work));
        } while (!has_enough());
        candidate.trial.seconds = median(samples);
        if (measures_energy()) candidate.trial.joules = rig_.energy(candidate.work, candidate.trial.seconds);
    }

    /// Compiles and checks a finished trial again. If it fails this time, that is its new verdict.
    Candidate revive(const TuningTrial& trial, Stage stage) {
        Candidate candidate{trial};
        on_device(candidate, Stage::compiling, [&] { candidate.work = problem_.prepare(trial.config); });
        if (candidate.ok()) on_device(candidate, stage, [&] { check(candidate); });
        if (!candidate.ok()) keep(candidate);
        return candidate;
    }

    [[nodiscard]] std::ptrdiff_t count_working() const {
        return std::ranges::count(trials_, Status::ok, &TuningTrial::status);
    }

    /// If no candidate changes anything, that is the data's doing, as when zeros are added. They are timed after all.
    void admit_idle_candidates() {
        std::vector<Config> idle;
        for (const TuningTrial& trial : trials_) {
            if (trial.message == idle_fault) idle.push_back(trial.config);
        }
        rig_.allow_idle();
        for (const Config& config : idle) {
            // Running out of time still leaves a winner.
            if (count_working() != 0 && options_.search.seconds && elapsed() > *options_.search.seconds) break;
            try_batch({config});
        }
    }

    /// With no reference, idle candidates and busy ones cannot be told right from wrong. The busy ones are preferred.
    void warn_if_most_were_idle() const {
        const auto idle = std::ranges::count(trials_, idle_fault, &TuningTrial::message);
        if (idle <= count_working() || rig_.idle_allowed() || weakest_check() == TuningResult::Check::reference) return;
        notify(
            fmt::format("{} candidates of {} change none of their outputs, and only {} do: if there is nothing to "
                        "change in this data, the winner is wrong, so give other data or the expected values",
                        idle, problem_.name, count_working()));
    }

    [[nodiscard]] std::vector<TuningTrial> leaders() {
        std::vector<TuningTrial> working;
        std::ranges::copy_if(trials_, std::back_inserter(working),
                             [](const TuningTrial& trial) { return trial.status == Status::ok; });
        if (working.empty()) fail_for_want_of_a_winner();
        std::ranges::stable_sort(working, {}, [&](const TuningTrial& trial) { return score(trial); });
        working.resize(std::min(working.size(), most_finalists));
        std::erase_if(working, [this, limit = finalist_margin * score(working.front())](const TuningTrial& trial) {
            return score(trial) > limit;
        });
        return working;
    }

    /// Times the finalists in turns, so that a drifting clock or temperature favours none.
    void time_in_turns(std::vector<Candidate>& finalists) {
        for (Candidate& finalist : finalists) finalist.trial.samples.clear();
        const Stopwatch clock;
        for (int round = 0; round < most_final_rounds && (round < 3 || clock.seconds() < seconds_of_final_rounds);
             ++round) {
            for (Candidate& finalist : finalists) {
                if (!finalist.ok()) continue;
                on_device(finalist, Stage::final_round, [&] {
                    // The device has been idle, so the first run only wakes it.
                    static_cast<void>(rig_.time(finalist.work));
                    finalist.trial.samples.push_back(rig_.time(finalist.work));
                    if (measures_energy())
                        finalist.energies.push_back(rig_.energy(finalist.work, finalist.trial.seconds));
                });
                if (!finalist.ok()) keep(finalist);
            }
        }
    }

    TuningResult final_round() {
        std::vector<Candidate> finalists;
        while (finalists.empty()) {
            if (count_working() == 0) admit_idle_candidates();
            for (const TuningTrial& trial : leaders()) finalists.push_back(revive(trial, Stage::final_round));
            time_in_turns(finalists);
            std::erase_if(finalists, [](const Candidate& finalist) { return !finalist.ok(); });
        }
        for (Candidate& finalist : finalists) {
            finalist.trial.seconds = median(finalist.trial.samples);
            if (measures_energy()) finalist.trial.joules = median(finalist.energies);
        }
        const TuningTrial& winner = std::ranges::min_element(finalists, {}, [&](const Candidate& finalist) {
                                        return score(finalist.trial);
                                    })->trial;
        return {winner.config, winner.seconds, weakest_check(), searcher_.space_size(), trials_, winner.joules};
    }

    [[nodiscard]] TuningResult::Check weakest_check() const {
        using Check = TuningResult::Check;
        if (problem_.outputs.empty()) return Check::unchecked;
        const auto has_reference = [](const TuningOutput& output) { return output.expected || output.accept; };
        if (std::ranges::all_of(problem_.outputs, has_reference)) return Check::reference;
        if (rig_.idle_allowed()) return Check::unchecked;
        const auto first_working = std::ranges::find(trials_, Status::ok, &TuningTrial::status);
        return first_working->config == problem_.default_config ? Check::default_config : Check::first_working;
    }

    [[noreturn]] void fail_for_want_of_a_winner() {
        // The fault is probably outside the candidates, so those that did no harm get another chance.
        journal_.start_afresh();
        std::string reasons;
        for (const Status status :
             {Status::compile_failed, Status::launch_failed, Status::wrong, Status::crashed, Status::timed_out}) {
            const auto first = std::ranges::find(trials_, status, &TuningTrial::status);
            if (first == trials_.end()) continue;
            reasons += fmt::format("\n{} {}, such as {}: {}", std::ranges::count(trials_, status, &TuningTrial::status),
                                   to_string(status), first->config.to_string(), first->message);
        }
        fail<Error>("tuning {}: all {} candidates failed:{}", problem_.name, trials_.size(), reasons);
    }

    const TuningProblem& problem_;
    const TuningOptions& options_;
    Searcher searcher_;
    Journal journal_;
    Rig rig_;
    std::size_t budget_;
    std::size_t threads_;
    Stopwatch clock_;
    double earlier_seconds_ = 0;
    double best_seconds_ = std::numeric_limits<double>::infinity();
    std::vector<TuningTrial> trials_;
};

}  // namespace

TuningResult tune(const Context& context, const TuningProblem& problem, const TuningOptions& options) {
    if (problem.name.empty() || !problem.prepare) fail("a tuning problem needs a name and a prepare function");
    if (problem.default_config && !problem.space.contains(*problem.default_config)) {
        fail("the default of {}, {}, is not in its space", problem.name, problem.default_config->to_string());
    }
    if (options.measure_energy || problem.objective == TuningProblem::Objective::energy)
        require_energy_counter(context);
    return Tuner{context, problem, options}.run();
}

}  // namespace v2
}  // namespace yoke
