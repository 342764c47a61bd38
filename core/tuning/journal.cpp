#include "tuning/journal.hpp"

#include "support/log.hpp"
#include "tuning/winners.hpp"

#include <yoke/error.hpp>
#include <yoke/tuning_store.hpp>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>

namespace yoke {
inline namespace v2 {
namespace {

constexpr std::array<std::string_view, 6> status_names{"ok",    "compile_failed", "launch_failed",
                                                       "wrong", "crashed",        "timed_out"};

std::string host_name() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

bool is_alive(std::int64_t process) {
    return process != getpid() && process > 0 && (kill(static_cast<pid_t>(process), 0) == 0 || errno == EPERM);
}

}  // namespace

std::string to_string(TuningTrial::Status status) {
    return std::string{status_names.at(static_cast<std::size_t>(status))};
}

namespace detail {

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Journal::Journal(const TuningProblem& problem, const DeviceInfo& device)
    : space_{problem.space}, key_{key_of(problem, device)}, host_{host_name()} {
    try {
        store_.emplace(TuningStore{}.path(), Database::Mode::write);
    } catch (const Error& error) {
        log(Level::warn, "{}", error.what());
    }
    attempt([this](Database& store) { id_ = problem_id(store, key_); });
}

void Journal::attempt(const std::function<void(Database&)>& action) {
    if (!store_) return;
    try {
        action(*store_);
    } catch (const Error& error) {
        log(Level::warn, "tuning goes on unrecorded: {}", error.what());
        store_.reset();
    }
}

Journal::Past Journal::read() {
    Past past;
    const auto visit = [&](const Row& row) {
        std::optional<Config> config = in_space(space_, row.text(0));
        if (!config) return;
        // Whether a process on another host is alive cannot be told, so its candidate gets the benefit of the doubt.
        const auto stage = static_cast<Stage>(row.integer(1));
        if (stage != Stage::idle && row.text(2) == host_ && !is_alive(row.integer(3))) {
            (stage == Stage::alone ? past.alone : past.in_batch).push_back(*config);
        }
        const auto* const status = std::ranges::find(status_names, row.text(4));
        if (status == status_names.end()) return;
        TuningTrial trial{std::move(*config),
                          static_cast<TuningTrial::Status>(status - status_names.begin()),
                          row.text(5),
                          0,
                          decode_samples(row.text(6)),
                          row.real(7),
                          row.real(8),
                          row.real(9)};
        if (!trial.samples.empty()) trial.seconds = median(trial.samples);
        past.trials.push_back(std::move(trial));
    };
    attempt([&](Database& store) {
        store.run(
            "SELECT config, stage, host, process, status, message, samples, compile_seconds, check_seconds, "
            "finished_after FROM trials WHERE problem = ?1 ORDER BY finished_after",
            {id_}, visit);
    });
    return past;
}

void Journal::start_afresh() {
    attempt([this](Database& store) {
        store.run("DELETE FROM trials WHERE problem = ?1 AND stage = 0 AND status NOT IN ('crashed', 'timed_out')",
                  {id_});
        store.run("UPDATE trials SET finished_after = 0 WHERE problem = ?1", {id_});
    });
}

void Journal::hold(std::span<const Config> configs, Stage stage) {
    const std::int64_t process = getpid();
    attempt([&](Database& store) {
        store.transaction([&] {
            store.run("UPDATE trials SET stage = 0 WHERE problem = ?1 AND stage != 0 AND host = ?2 AND process = ?3",
                      {id_, host_, process});
            for (const Config& config : configs) {
                store.run(
                    "INSERT INTO trials (problem, config, stage, host, process) VALUES (?1, ?2, ?3, ?4, ?5) "
                    "ON CONFLICT DO UPDATE SET stage = ?3, host = ?4, process = ?5",
                    {id_, encode(config), static_cast<std::int64_t>(stage), host_, process});
            }
        });
    });
}

void Journal::record(const TuningTrial& trial) {
    attempt([&](Database& store) {
        store.run(
            "REPLACE INTO trials (problem, config, status, message, samples, compile_seconds, check_seconds, "
            "finished_after) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)",
            {id_, encode(trial.config), to_string(trial.status), trial.message, encode(trial.samples),
             trial.compile_seconds, trial.check_seconds, trial.finished_after});
    });
}

void Journal::record_winner(const Config& best, double seconds) {
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    attempt([&](Database& store) { store_winner(store, {key_, encode(best), seconds, now.count()}, true); });
}

}  // namespace detail
}  // namespace v2
}  // namespace yoke
