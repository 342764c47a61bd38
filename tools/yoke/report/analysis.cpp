#include "report/analysis.hpp"

#include <algorithm>
#include <map>
#include <string_view>

namespace yoke::tool {
namespace {

using TrialsByValue = std::map<Value::Variant, std::vector<const TuningTrial*>>;

void sort_fastest_first(Ranking& ranking) {
    std::ranges::stable_sort(ranking, {}, &TuningTrial::seconds);
}

ParameterEffect effect_of(const std::string& name, const TrialsByValue& by_value, std::size_t max_values) {
    const std::size_t run_length = (by_value.size() + max_values - 1) / max_values;
    ParameterEffect effect{name};
    std::string run_start;
    std::size_t position = 0;
    for (const auto& [value, trials] : by_value) {
        const std::string text = trials.front()->config.find(name)->to_string();
        if (position++ % run_length == 0) {
            effect.values.push_back({text});
            run_start = text + "–";
        } else {
            effect.values.back().label = run_start + text;
        }
        ValueEffect& run = effect.values.back();
        run.trial_count += trials.size();
        for (const TuningTrial* trial : trials) {
            if (trial->status == TuningTrial::Status::ok) run.working.push_back(trial);
        }
    }
    for (ValueEffect& run : effect.values) sort_fastest_first(run.working);
    return effect;
}

}  // namespace

Ranking rank(std::span<const TuningTrial> trials) {
    Ranking ranking;
    for (const TuningTrial& trial : trials) {
        if (trial.status == TuningTrial::Status::ok) ranking.push_back(&trial);
    }
    sort_fastest_first(ranking);
    return ranking;
}

double median_seconds(const Ranking& ranking) {
    return (ranking[(ranking.size() - 1) / 2]->seconds + ranking[ranking.size() / 2]->seconds) / 2;
}

std::vector<ParameterEffect> parameter_effects(std::span<const TuningTrial> trials, std::size_t max_values) {
    if (trials.empty()) return {};
    std::vector<ParameterEffect> effects;
    for (const Config::Entry& parameter : trials.front().config) {
        TrialsByValue by_value;
        for (const TuningTrial& trial : trials) {
            if (const Value* value = trial.config.find(parameter.first)) by_value[value->variant()].push_back(&trial);
        }
        if (by_value.size() > 1) effects.push_back(effect_of(parameter.first, by_value, max_values));
    }
    return effects;
}

std::vector<FailureGroup> group_failures(std::span<const TuningTrial> trials, TuningTrial::Status status) {
    std::vector<FailureGroup> groups;
    std::map<std::string_view, std::size_t> group_of_message;
    for (const TuningTrial& trial : trials) {
        if (trial.status != status) continue;
        const auto [entry, is_new] = group_of_message.try_emplace(trial.message, groups.size());
        if (is_new) groups.push_back({&trial, 0});
        ++groups[entry->second].count;
    }
    std::ranges::stable_sort(groups, std::greater{}, &FailureGroup::count);
    return groups;
}

}  // namespace yoke::tool
