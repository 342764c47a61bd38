#include "search/learner.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace yoke::detail {
namespace {

/// Random ones, before there is anything to model.
constexpr std::size_t initial_trials = 5;
/// A fair but not the best region, seen too early, keeps a search from looking elsewhere. So the model is told how the
/// suggestions did only once it has had a look of its own.
constexpr std::size_t trials_before_suggestions_count = 45;
/// In the targets' units. Asking for more than a hair's improvement keeps the search from polishing one basin.
constexpr float wanted_gain = 0.1F;

// These bound the work of one choice, whatever the space and the budget.
constexpr std::size_t max_modelled = 128;
constexpr std::size_t max_modelled_pending = 32;
constexpr std::size_t max_adaptations = 2;
constexpr std::size_t leader_count = 3;
constexpr std::size_t random_candidates = 200;
constexpr std::size_t max_candidates = 400;
constexpr std::size_t max_neighbours_per_parameter = 32;
constexpr int refinements = 2;

/// What the model learns for a score; higher is better. Ranks make the scores' scale, sign and outliers irrelevant,
/// and the root spreads out the best ones. A failure says little about speed, so it counts as middling.
float target_of(double score, const std::vector<History::Outcome>& ranking) {
    const auto ties = std::ranges::equal_range(ranking, score, {}, &History::Outcome::score);
    const float rank = static_cast<float>(ties.begin() - ranking.begin()) + static_cast<float>(ties.size()) / 2;
    const float share_ahead = rank / static_cast<float>(ranking.size());
    return -std::sqrt(score == History::failed ? 0.5F : share_ahead);
}

/// The rank of the `i`th outcome to model. Past the limit, half are the best and half are spread over the rest.
std::size_t modelled_rank(std::size_t i, std::size_t outcomes) {
    constexpr std::size_t best = max_modelled / 2;
    if (outcomes <= max_modelled || i < best) return i;
    return best + (i - best) * (outcomes - 1 - best) / (max_modelled - 1 - best);
}

double expected_improvement(GaussianProcess::Prediction prediction, float goal) {
    const double z = (prediction.mean - goal) / prediction.deviation;
    const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    return prediction.deviation * (density + z * std::erfc(-z / std::numbers::sqrt2) / 2);
}

}  // namespace

Learner::Learner(const Enumeration& enumeration, const History& history, Random& random,
                 std::vector<std::size_t> suggestions)
    : enumeration_{enumeration},
      history_{history},
      random_{random},
      features_{enumeration},
      model_{features_.spreads()},
      suggestions_{std::move(suggestions)} {}

std::size_t Learner::choose() {
    rank_new_outcomes();
    const auto untried =
        std::ranges::find_if(suggestions_, [&](std::size_t index) { return history_.is_untried(index); });
    if (untried != suggestions_.end()) return *untried;
    if (ranking_.size() < initial_trials || ranking_.front().score == ranking_.back().score) {
        return history_.random_untried(random_);
    }
    fit_model();

    std::vector<std::size_t> candidates = neighbours_of_leaders();
    for (std::size_t i = 0; i < random_candidates; ++i) candidates.push_back(history_.random_untried(random_));
    Candidate best = most_promising(std::move(candidates));
    for (int round = 0; round < refinements; ++round) {
        std::vector<std::size_t> neighbours;
        add_untried_neighbours(best.index, neighbours);
        const Candidate next = most_promising(std::move(neighbours));
        if (next.promise <= best.promise) break;
        best = next;
    }
    return best.index;
}

void Learner::rank_new_outcomes() {
    const auto rank = [&](const History::Outcome& outcome) {
        ranking_.insert(std::ranges::upper_bound(ranking_, outcome.score, {}, &History::Outcome::score), outcome);
    };
    for (; outcomes_seen_ < history_.outcomes().size(); ++outcomes_seen_) {
        const History::Outcome& outcome = history_.outcomes()[outcomes_seen_];
        if (std::ranges::count(suggestions_, outcome.index) != 0) {
            withheld_.push_back(outcome);
        } else {
            rank(outcome);
        }
    }
    if (ranking_.size() >= trials_before_suggestions_count) std::ranges::for_each(std::exchange(withheld_, {}), rank);
}

void Learner::fit_model() {
    const std::size_t count = std::min(ranking_.size(), max_modelled);
    std::vector<std::size_t> indices;
    std::vector<float> targets;
    for (std::size_t i = 0; i < count; ++i) {
        const History::Outcome& outcome = ranking_[modelled_rank(i, ranking_.size())];
        indices.push_back(outcome.index);
        targets.push_back(target_of(outcome.score, ranking_));
    }
    goal_ = targets.front() + wanted_gain;

    // Modelling the pending ones too spreads a batch out, where it would otherwise crowd around one guess.
    const std::vector<std::size_t>& pending = history_.pending();
    const auto modelled_pending = static_cast<std::ptrdiff_t>(std::min(pending.size(), max_modelled_pending));
    indices.insert(indices.end(), pending.end() - modelled_pending, pending.end());
    model_.fit(features_.points(indices), std::move(targets));

    // Adapting is the dearest step, and the more outcomes there are the less a new one changes.
    const std::size_t outcomes_per_adaptation = 1 + count / 48;
    const std::size_t due = std::min((ranking_.size() - adapted_at_) / outcomes_per_adaptation, max_adaptations);
    for (std::size_t i = 0; i < due; ++i) model_.adapt();
    if (due > 0) adapted_at_ = ranking_.size();
}

std::vector<std::size_t> Learner::neighbours_of_leaders() {
    std::size_t leaders = 0;
    std::vector<std::size_t> indices;
    for (auto leader = ranking_.begin(); leader != ranking_.end() && leaders < leader_count; ++leader) {
        if (surrounded_.contains(leader->index)) continue;
        const std::size_t known = indices.size();
        add_untried_neighbours(leader->index, indices);
        if (indices.size() == known) {
            surrounded_.insert(leader->index);
        } else {
            ++leaders;
        }
    }
    return indices;
}

void Learner::add_untried_neighbours(std::size_t index, std::vector<std::size_t>& indices) {
    const std::uint64_t code = enumeration_.code(index);
    for (std::size_t parameter = 0; parameter < enumeration_.parameters().size(); ++parameter) {
        const auto add = [&](std::size_t choice) {
            const std::optional<std::size_t> neighbour = enumeration_.with_choice(code, parameter, choice);
            if (neighbour && history_.is_untried(*neighbour)) indices.push_back(*neighbour);
        };
        const std::size_t choices = enumeration_.parameters()[parameter].values.size();
        if (choices <= max_neighbours_per_parameter) {
            for (std::size_t choice = 0; choice < choices; ++choice) add(choice);
            continue;
        }
        // A long list is sampled at every scale, densely near the present value.
        const std::size_t own = enumeration_.choice(code, parameter);
        for (std::size_t scale = 1; scale < choices; scale *= 2) {
            const std::size_t step = scale + random_.below(scale);
            if (step <= own) add(own - step);
            if (own + step < choices) add(own + step);
        }
    }
}

Learner::Candidate Learner::most_promising(std::vector<std::size_t> indices) {
    while (indices.size() > max_candidates) {
        indices[random_.below(indices.size())] = indices.back();
        indices.pop_back();
    }
    const std::vector<GaussianProcess::Prediction> predictions = model_.predict(features_.points(indices));
    Candidate best{indices.empty() ? 0 : indices.front(), -1};
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const double promise = expected_improvement(predictions[i], goal_);
        if (promise > best.promise) best = {indices[i], promise};
    }
    return best;
}

}  // namespace yoke::detail
