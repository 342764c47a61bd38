// What can be learnt from a list of trials. The results point into that list.
#pragma once

#include <yoke/autotune.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace yoke::tool {

/// Trials that worked, fastest first.
using Ranking = std::vector<const TuningTrial*>;

Ranking rank(std::span<const TuningTrial> trials);

/// The ranking must not be empty.
double median_seconds(const Ranking& ranking);

/// How the trials with one value of a parameter fared, or with a run of neighbouring values.
struct ValueEffect {
    std::string label{};
    std::size_t trial_count = 0;
    Ranking working{};
};

struct ParameterEffect {
    std::string name{};
    std::vector<ValueEffect> values{};  ///< In ascending order.
};

/// The parameters that took more than one value. Past `max_values`, neighbouring values are taken together.
std::vector<ParameterEffect> parameter_effects(std::span<const TuningTrial> trials, std::size_t max_values);

/// Trials that failed with one status and one message.
struct FailureGroup {
    const TuningTrial* first;
    std::size_t count;
};

/// The commonest first.
std::vector<FailureGroup> group_failures(std::span<const TuningTrial> trials, TuningTrial::Status status);

}  // namespace yoke::tool
