// The store's table of problems and their winners.
#pragma once

#include "tuning/database.hpp"
#include "tuning/encoding.hpp"

#include <yoke/autotune.hpp>

#include <vector>

namespace yoke::detail {

ProblemKey key_of(const TuningProblem& problem, const DeviceInfo& device);

/// The problem's row, which is added if need be.
std::int64_t problem_id(Database& store, const ProblemKey& key);

/// Returns false if a later winner is there already, unless `regardless`.
bool store_winner(Database& store, const Winner& winner, bool regardless);

struct Match {
    Config config;
    bool exact = false;
};

/// The stored winners that are in today's space, nearest first. A store that cannot be read has none.
std::vector<Match> find_winners(const TuningProblem& problem, const DeviceInfo& device);

/// Some winners for other devices, and for keys that differ only in their integers. This device's come first, nearest
/// first.
std::vector<Config> find_winners_of_like_keys(const TuningProblem& problem, const DeviceInfo& device);

/// The trials of the most similar other problem of this name, such as for another size or device. It may have none.
std::vector<SearchResult::Trial> find_prior(const TuningProblem& problem, const DeviceInfo& device);

/// A stored configuration with its values in the space's order. Empty if it is not in the space.
std::optional<Config> in_space(const SearchSpace& space, const std::string& encoded);

}  // namespace yoke::detail
