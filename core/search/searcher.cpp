#include "search/searcher.hpp"

#include "base/fail.hpp"
#include "search/enumeration.hpp"
#include "search/history.hpp"
#include "search/learner.hpp"
#include "search/prior.hpp"
#include "search/random.hpp"

namespace yoke::detail {

struct Searcher::State {
    State(const SearchSpace& space, const SearchOptions& options)
        : enumeration{space},
          history{enumeration.size()},
          random{options.seed},
          is_exhaustive{!options.seconds && options.budget.value_or(enumeration.size()) >= enumeration.size()} {
        if (!is_exhaustive && options.strategy == Strategy::learning)
            learner.emplace(enumeration, history, random, suggestions_from(options.prior, enumeration));
    }

    std::size_t choose() {
        if (learner) return learner->choose();
        if (!is_exhaustive) return history.random_untried(random);
        while (!history.is_untried(next_in_order)) ++next_in_order;
        return next_in_order;
    }

    Enumeration enumeration;
    History history;
    Random random;
    bool is_exhaustive;  ///< Never under a time limit, which may end the search early.
    std::size_t next_in_order = 0;
    std::optional<Learner> learner;
};

Searcher::Searcher(const SearchSpace& space, const SearchOptions& options) {
    if (options.budget == std::size_t{0}) fail("a search needs a budget of at least one evaluation");
    if (options.seconds && !(*options.seconds > 0)) {
        fail("a search needs a budget of more than 0 seconds, not {}", *options.seconds);
    }
    state_ = std::make_unique<State>(space, options);
    if (space_size() == 0) fail("the search space is empty: no configuration meets its conditions");
    if (state_->is_exhaustive && space_size() > max_settings) {
        fail("the search space has {} configurations, and at most {} can all be tried: give a budget or a time limit",
             space_size(), max_settings);
    }
}

Searcher::~Searcher() = default;

std::size_t Searcher::space_size() const noexcept {
    return state_->enumeration.size();
}

std::optional<Config> Searcher::ask() {
    if (state_->history.untried_count() == 0) return std::nullopt;
    const std::size_t index = state_->choose();
    state_->history.start(index);
    return state_->enumeration.config(index);
}

void Searcher::tell(const Config& config, std::optional<double> score) {
    const std::optional<std::size_t> index = state_->enumeration.find(config);
    if (!index) fail("the configuration {{{}}} is not in the search space", config.to_string());
    state_->history.finish(*index, score);
}

}  // namespace yoke::detail
