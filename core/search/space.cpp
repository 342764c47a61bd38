// Describing a search space, and checking the description.
#include <yoke/search.hpp>

#include "base/fail.hpp"
#include "search/enumeration.hpp"

#include <algorithm>
#include <cmath>

namespace yoke {
inline namespace v2 {
namespace {

bool is_nan(const Value& value) {
    const auto* real = std::get_if<double>(&value.variant());
    return real != nullptr && std::isnan(*real);
}

/// Null if all differ. It sorts, because a list may be long.
const Value* find_repeat(const std::vector<Value>& values) {
    std::vector<const Value*> sorted;
    sorted.reserve(values.size());
    for (const Value& value : values) sorted.push_back(&value);
    std::ranges::sort(sorted, [](const Value* a, const Value* b) { return a->variant() < b->variant(); });
    const auto repeat = std::ranges::adjacent_find(sorted, [](const Value* a, const Value* b) { return *a == *b; });
    return repeat == sorted.end() ? nullptr : *repeat;
}

bool has_parameter(const SearchSpace& space, const std::string& name) {
    return std::ranges::find(space.parameters(), name, &SearchSpace::Parameter::name) != space.parameters().end();
}

}  // namespace

void SearchSpace::add(std::string name, std::vector<Value> values) {
    if (parameters_.size() == detail::max_parameters) {
        fail("a search space may have at most {} parameters", detail::max_parameters);
    }
    if (has_parameter(*this, name)) fail("the search space already has a parameter '{}'", name);
    if (values.empty()) fail("the parameter '{}' has no values", name);
    if (std::ranges::any_of(values, is_nan)) fail("the parameter '{}' has a value that is NaN", name);
    if (const Value* repeat = find_repeat(values)) {
        fail("the parameter '{}' has the value {} twice", name, repeat->to_string());
    }
    parameters_.push_back({std::move(name), std::move(values)});
}

void SearchSpace::require(std::vector<std::string> names, std::function<bool(const Config&)> holds) {
    if (!holds) fail("a condition needs a function to call");
    for (const std::string& name : names) {
        if (!has_parameter(*this, name)) fail("a condition names '{}', which is not in the search space", name);
    }
    conditions_.push_back({std::move(names), std::move(holds)});
}

std::size_t SearchSpace::count() const {
    return detail::count_configurations(*this);
}

bool SearchSpace::contains(const Config& config) const {
    const auto is_listed = [&](const Parameter& parameter) {
        const Value* value = config.find(parameter.name);
        return value != nullptr && std::ranges::find(parameter.values, *value) != parameter.values.end();
    };
    const auto is_met = [&](const detail::Condition& condition) {
        Config named;
        for (const auto& [name, value] : config) {
            if (std::ranges::find(condition.names, name) != condition.names.end()) named.set(name, value);
        }
        return condition.holds(named);
    };
    return config.size() == parameters_.size() && std::ranges::all_of(parameters_, is_listed) &&
           std::ranges::all_of(conditions_, is_met);
}

}  // namespace v2
}  // namespace yoke
