// Which configurations are untried, which await a score, and how the rest did.
#pragma once

#include "search/random.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <unordered_map>
#include <vector>

namespace yoke::detail {

/// Configurations are known by their index in an Enumeration.
class History {
public:
    static constexpr double failed = std::numeric_limits<double>::infinity();

    [[nodiscard]] static double or_failed(std::optional<double> score) noexcept {
        return score && !std::isnan(*score) ? *score : failed;
    }

    struct Outcome {
        std::size_t index;
        double score;  ///< Or `failed`, which sorts last.
    };

    explicit History(std::size_t space_size) : untried_count_{space_size} {}

    [[nodiscard]] std::size_t untried_count() const noexcept { return untried_count_; }
    [[nodiscard]] bool is_untried(std::size_t index) const noexcept { return positions_[index] < untried_count_; }

    /// There must be one left.
    [[nodiscard]] std::size_t random_untried(Random& random) const { return indices_[random.below(untried_count_)]; }

    /// Takes an untried configuration, whose score is to come.
    void start(std::size_t index);

    /// The configuration need not have been started. A second score for it is ignored.
    void finish(std::size_t index, std::optional<double> score);

    /// Started and not finished, oldest first.
    [[nodiscard]] const std::vector<std::size_t>& pending() const noexcept { return pending_; }

    /// In the order in which they finished.
    [[nodiscard]] const std::vector<Outcome>& outcomes() const noexcept { return outcomes_; }

private:
    /// An array in which each element holds its own position until it is changed. Only changes take memory.
    struct Permutation {
        std::size_t operator[](std::size_t position) const noexcept {
            const auto found = changed.find(position);
            return found != changed.end() ? found->second : position;
        }

        std::unordered_map<std::size_t, std::size_t> changed;
    };

    Permutation indices_;    ///< Every index, the untried ones first.
    Permutation positions_;  ///< Where each index is in `indices_`.
    std::size_t untried_count_;
    std::vector<std::size_t> pending_;
    std::vector<Outcome> outcomes_;
};

}  // namespace yoke::detail
