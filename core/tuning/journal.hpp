// One tuning run's record in the store.
#pragma once

#include "tuning/database.hpp"
#include "tuning/encoding.hpp"
#include "tuning/turn.hpp"

#include <yoke/autotune.hpp>

#include <optional>
#include <span>
#include <vector>

namespace yoke {
inline namespace v2 {
namespace detail {

/// Never throws for the store's sake: after the first failure it logs why, and records nothing more.
class Journal {
public:
    /// What a process is doing with a candidate. The numbers are stored.
    enum class Stage : std::uint8_t { idle = 0, in_batch = 1, alone = 2 };

    struct Past {
        std::vector<TuningTrial> trials;  ///< Finished ones, in order.
        std::vector<Config> in_batch;     ///< Were being compiled together when their process ended.
        std::vector<Config> alone;        ///< Had their process to themselves when it ended.
    };

    Journal(const TuningProblem& problem, const DeviceInfo& device);

    [[nodiscard]] Past read();

    /// Drops the trials, but for those that took their process down.
    void start_afresh();

    /// Notes that this process now has these candidates in hand, and no others.
    void hold(std::span<const Config> configs, Stage stage);

    void record(const TuningTrial& trial);
    void record_winner(const Config& best, double seconds);

private:
    void attempt(const std::function<void(Database&)>& action);

    const SearchSpace& space_;
    ProblemKey key_;
    TuningTurn turn_{key_};
    std::string host_;
    std::optional<Database> store_;
    std::int64_t id_ = 0;
};

/// The middle of a list that is not empty.
double median(std::vector<double> values);

}  // namespace detail
}  // namespace v2
}  // namespace yoke
