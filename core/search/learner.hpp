// The default strategy: model the scores so far, and try what promises the greatest improvement.
#pragma once

#include "search/enumeration.hpp"
#include "search/features.hpp"
#include "search/gaussian_process.hpp"
#include "search/history.hpp"
#include "search/random.hpp"

#include <cstddef>
#include <unordered_set>
#include <vector>

namespace yoke::detail {

class Learner {
public:
    /// The first three must outlive it. The `suggestions` are tried first.
    Learner(const Enumeration& enumeration, const History& history, Random& random,
            std::vector<std::size_t> suggestions);

    /// An untried configuration. There must be one left.
    [[nodiscard]] std::size_t choose();

private:
    struct Candidate {
        std::size_t index;
        double promise;
    };

    void rank_new_outcomes();
    void fit_model();

    /// The leaders are the best few that still have untried neighbours, which differ from them in one parameter.
    [[nodiscard]] std::vector<std::size_t> neighbours_of_leaders();
    void add_untried_neighbours(std::size_t index, std::vector<std::size_t>& indices);

    /// Its promise is negative if there are none.
    [[nodiscard]] Candidate most_promising(std::vector<std::size_t> indices);

    const Enumeration& enumeration_;
    const History& history_;
    Random& random_;
    Features features_;
    GaussianProcess model_;
    std::vector<History::Outcome> ranking_;  ///< Best first.
    std::vector<std::size_t> suggestions_;
    std::vector<History::Outcome> withheld_;  ///< Their outcomes, until those are ranked.
    std::size_t outcomes_seen_ = 0;
    std::unordered_set<std::size_t> surrounded_;  ///< Those that were found to have no untried neighbour.
    float goal_ = 0;                              ///< The target that improvement is measured from.
    std::size_t adapted_at_ = 0;                  ///< The number of outcomes when the model last adapted.
};

}  // namespace yoke::detail
