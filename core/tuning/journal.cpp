#include "tuning/journal.hpp"

#include "base/hash.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "tuning/winners.hpp"

#include <yoke/error.hpp>
#include <yoke/tuning_store.hpp>

#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

namespace yoke {
inline namespace v2 {
namespace {

constexpr std::array<std::string_view, 6> status_names{"ok",    "compile_failed", "launch_failed",
                                                       "wrong", "crashed",        "timed_out"};

// A process that is stopped from outside says nothing of its candidate, unless that keeps happening in the same one.
constexpr std::ptrdiff_t endings_that_show_a_hang = 3;

constexpr std::chrono::milliseconds patience_for_a_trial{200};
constexpr std::chrono::seconds patience_for_a_winner{30};

/// SQLite relies on file locks, which NFS often does not honour between machines. A user who names a store has chosen.
void warn_of_default_store_on_nfs(const std::filesystem::path& store) {
    struct statfs system {};
    if (!detail::environment("YOKE_TUNE_DB").empty() || statfs(store.parent_path().c_str(), &system) != 0) return;
    if (system.f_type != NFS_SUPER_MAGIC) return;
    detail::notify(fmt::format(
        "the tuning store {} is on NFS, where machines that tune at once can damage it: set YOKE_TUNE_DB to a local "
        "file on each, and merge them with `yoke db export` and `yoke db import`",
        store.string()));
}

}  // namespace

std::string to_string(TuningTrial::Status status) {
    return std::string{status_names.at(static_cast<std::size_t>(status))};
}

}  // namespace v2
}  // namespace yoke

namespace yoke::detail {

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Journal::Journal(const TuningProblem& problem, const DeviceInfo& device)
    : space_{problem.space},
      key_{key_of(problem, device)},
      source_hash_{hash(problem.source)},
      path_{TuningStore{}.path()},
      mark_{path_, key_} {
    warn_of_default_store_on_nfs(path_);
}

Journal::Outcome Journal::attempt(const std::function<void(Database&)>& action) {
    try {
        if (!store_) store_.emplace(path_, Database::Mode::write);
        action(*store_);
        return Outcome::done;
    } catch (const Error& error) {
        if (std::exchange(last_failure_, error.what()) != error.what()) log(Level::warn, "{}", last_failure_);
        return dynamic_cast<const StoreBusy*>(&error) != nullptr ? Outcome::busy : Outcome::failed;
    }
}

Journal::Outcome Journal::write_pending() {
    return attempt([this](Database& store) {
        store.set_patience(patience_for_a_trial);
        store.add_optional_columns();
        store.transaction([&] {
            // Each time, because another process may have forgotten the problem meanwhile.
            const std::int64_t problem = problem_id(store, key_);
            store.run("UPDATE problems SET source = ?2 WHERE id = ?1", {problem, source_hash_});
            for (const Change& change : pending_) change(store, problem);
        });
        pending_.clear();
    });
}

void Journal::inherit_trials(Database& store) {
    store.add_optional_columns();
    std::vector<std::int64_t> relatives;
    bool is_new = true;
    store.run(
        "SELECT id, digest = ?4 FROM problems "
        "WHERE (name, version, arguments, device, platform, driver) = (?1, ?2, ?3, ?5, ?6, ?7) "
        "AND (digest = ?4 OR source = ?8) ORDER BY id DESC",
        {key_.name, key_.version, key_.arguments, key_.digest, key_.device, key_.platform, key_.driver, source_hash_},
        [&](const Row& row) {
            relatives.push_back(row.integer(0));
            is_new = is_new && row.integer(1) == 0;
        });
    if (!is_new || relatives.empty()) return;
    // What was wrong may have been held against a configuration that has since been taken out.
    store.transaction([&] {
        for (const std::int64_t relative : relatives) {
            store.run(
                "INSERT OR IGNORE INTO trials (problem, config, status, message, samples, compile_seconds, "
                "check_seconds, finished_after, joules) "
                "SELECT ?1, config, status, message, samples, compile_seconds, check_seconds, 0, joules "
                "FROM trials WHERE problem = ?2 AND status != 'wrong' ORDER BY finished_after",
                {problem_id(store, key_), relative});
        }
    });
}

Journal::Past Journal::read(std::optional<int> failed_process) {
    Past past;
    const auto visit = [&](const Row& row) {
        std::optional<Config> config = in_space(space_, row.text(0));
        const auto* const status = std::ranges::find(status_names, row.text(1));
        if (!config || status == status_names.end()) return;
        TuningTrial trial{std::move(*config),
                          static_cast<TuningTrial::Status>(status - status_names.begin()),
                          row.text(2),
                          0,
                          decode_samples(row.text(3)),
                          row.real(4),
                          row.real(5),
                          row.real(6),
                          row.real_named("joules")};
        if (!trial.samples.empty()) trial.seconds = median(trial.samples);
        // Release 1.0 stored work that it could not time as taking none.
        if (trial.status != TuningTrial::Status::ok || trial.seconds > 0) past.trials.push_back(std::move(trial));
    };
    attempt([&](Database& store) { inherit_trials(store); });
    attempt([&](Database& store) {
        store.run(
            "SELECT config, status, message, samples, compile_seconds, check_seconds, finished_after, trials.* "
            "FROM trials JOIN problems ON problem = id "
            "WHERE (name, version, arguments, digest, device, platform, driver) = (?1, ?2, ?3, ?4, ?5, ?6, ?7) "
            "ORDER BY finished_after, trials.rowid",
            {key_.name, key_.version, key_.arguments, key_.digest, key_.device, key_.platform, key_.driver}, visit);
    });
    read_marks(failed_process, past);
    return past;
}

void Journal::read_marks(std::optional<int> failed_process, Past& past) {
    left_marks_ = find_left_marks(path_, key_);
    for (const LeftMark& mark : left_marks_) {
        const bool failed = mark.process == failed_process;
        if (failed) mark.confirm_crash();
        const bool keeps_ending_here =
            !failed_process &&
            std::ranges::count(left_marks_, mark.configs, &LeftMark::configs) >= endings_that_show_a_hang;
        if (mark.configs.size() == 1 && !failed && !mark.crashed && !keeps_ending_here) continue;
        for (const std::string& encoded : mark.configs) {
            try {
                if (std::optional<Config> config = in_space(space_, encoded))
                    (mark.configs.size() == 1 ? past.culprits : past.suspects).push_back(std::move(*config));
            } catch (const InvalidArgument& error) {
                log(Level::warn, "{} is damaged: {}", mark.file.string(), error.what());
            }
        }
    }
}

void Journal::start_afresh() {
    pending_.emplace_back([](Database& store, std::int64_t problem) {
        store.run("DELETE FROM trials WHERE problem = ?1 AND status NOT IN ('crashed', 'timed_out')", {problem});
        store.run("UPDATE trials SET finished_after = 0 WHERE problem = ?1", {problem});
    });
    write_pending();
}

void Journal::record(const TuningTrial& trial) {
    pending_.emplace_back([trial](Database& store, std::int64_t problem) {
        store.run(
            "REPLACE INTO trials (problem, config, status, message, samples, compile_seconds, check_seconds, "
            "finished_after, joules) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, nullif(?9, -1))",
            {problem, encode(trial.config), to_string(trial.status), trial.message, encode(trial.samples),
             trial.compile_seconds, trial.check_seconds, trial.finished_after, trial.joules.value_or(-1)});
    });
    write_pending();
}

void Journal::record_winner(const Config& best, double seconds, const std::function<void()>& still_waiting) {
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    pending_.emplace_back([winner = Winner{key_, encode(best), seconds, now.count()}](Database& store, std::int64_t) {
        store_winner(store, winner, true);
    });
    const auto deadline = std::chrono::steady_clock::now() + patience_for_a_winner;
    while (write_pending() == Outcome::busy && std::chrono::steady_clock::now() < deadline) still_waiting();
    if (!pending_.empty()) {
        return notify(
            fmt::format("the winner of {}, {}, is not stored: {}", key_.name, best.to_string(), last_failure_));
    }
    for (const LeftMark& mark : left_marks_) unlink(mark.file.c_str());
}

}  // namespace yoke::detail
