// One tuning run's record in the store.
#pragma once

#include "tuning/database.hpp"
#include "tuning/encoding.hpp"
#include "tuning/marks.hpp"
#include "tuning/turn.hpp"

#include <yoke/autotune.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace yoke::detail {

/// Never throws for the store's sake. What the store cannot take now is kept, and offered again with the next write.
class Journal {
public:
    struct Past {
        std::vector<TuningTrial> trials;  ///< Finished ones, in order.
        std::vector<Config> suspects;     ///< Were being compiled together when their process ended.
        std::vector<Config> culprits;     ///< Crashed their process, or hung it.
    };

    Journal(const TuningProblem& problem, const DeviceInfo& device);

    /// A problem that is new to the store inherits the trials of any that differs only in its parameters' values.
    /// `failed_process` is as in TuningOptions.
    [[nodiscard]] Past read(std::optional<int> failed_process);

    /// Drops the trials, but for those that took their process down.
    void start_afresh();

    /// Notes that this process now has these candidates in hand, and no others.
    void hold(std::span<const Config> configs) const { mark_.hold(configs); }

    void record(const TuningTrial& trial);

    /// Waits for a busy store, calling `still_waiting` now and then. If the winner cannot be stored, it tells the user.
    void record_winner(const Config& best, double seconds, const std::function<void()>& still_waiting);

private:
    using Change = std::function<void(Database& store, std::int64_t problem)>;
    enum class Outcome : std::uint8_t { done, busy, failed };

    Outcome attempt(const std::function<void(Database&)>& action);
    Outcome write_pending();
    void inherit_trials(Database& store);
    void read_marks(std::optional<int> failed_process, Past& past);

    const SearchSpace& space_;
    ProblemKey key_;
    std::string source_hash_;
    TuningTurn turn_{key_};
    std::string path_;
    Mark mark_;
    std::optional<Database> store_;
    std::vector<Change> pending_;
    std::vector<LeftMark> left_marks_;
    std::string last_failure_;
};

/// Whether a trial ended its process, and so is not run again even afresh.
inline bool is_banned(const TuningTrial& trial) {
    return trial.status == TuningTrial::Status::crashed || trial.status == TuningTrial::Status::timed_out;
}

/// Whether a trial ran for an earlier form of the problem, and so has used none of this one's budget.
inline bool is_inherited(const TuningTrial& trial) {
    return trial.finished_after == 0 && !is_banned(trial);
}

/// The middle of a list that is not empty.
double median(std::vector<double> values);

}  // namespace yoke::detail
