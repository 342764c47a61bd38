#include "search/enumeration.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <span>

namespace yoke::detail {
namespace {

using Parameters = std::vector<SearchSpace::Parameter>;

/// Shared by the tables in which all conditions remember their answers.
constexpr std::uint64_t max_memo_bytes = std::uint64_t{64} << 20;

std::vector<std::uint64_t> strides_of(const Parameters& parameters) {
    std::vector<std::uint64_t> strides(parameters.size());
    std::uint64_t combinations = 1;
    for (std::size_t parameter = parameters.size(); parameter-- > 0;) {
        strides[parameter] = combinations;
        if (__builtin_mul_overflow(combinations, parameters[parameter].values.size(), &combinations)) {
            fail("the search space is too large: it has 2^64 or more combinations before its conditions");
        }
    }
    return strides;
}

[[noreturn]] void fail_for_work(std::uint64_t limit, std::string_view unit) {
    fail(
        "the search space is too large: listing it takes more than {} {}; use fewer values, or conditions that "
        "each name fewer parameters",
        limit, unit);
}

/// A condition, with the answers that it has given so far.
class Check {
public:
    Check(const Condition& condition, const Parameters& parameters) : condition_{&condition}, parameters_{&parameters} {
        for (std::size_t parameter = 0; parameter < parameters.size(); ++parameter) {
            const auto& [name, values] = parameters[parameter];
            if (std::ranges::find(condition.names, name) == condition.names.end()) continue;
            inputs_.push_back(parameter);
            config_.set(name, values.front());
            combinations_ *= values.size();
        }
        shown_.resize(inputs_.size());
    }

    [[nodiscard]] const std::vector<std::size_t>& inputs() const noexcept { return inputs_; }
    [[nodiscard]] std::uint64_t combinations() const noexcept { return combinations_; }

    void remember_answers() { answers_.assign(combinations_, Answer::unknown); }

    /// `calls` counts the times that the caller's function runs.
    bool passes(std::span<const std::size_t> choices, std::uint64_t& calls) {
        if (answers_.empty()) return call(choices, calls);
        std::size_t slot = 0;
        for (const std::size_t input : inputs_) slot = slot * (*parameters_)[input].values.size() + choices[input];
        if (answers_[slot] == Answer::unknown) answers_[slot] = call(choices, calls) ? Answer::yes : Answer::no;
        return answers_[slot] == Answer::yes;
    }

private:
    enum class Answer : std::uint8_t { unknown, yes, no };

    bool call(std::span<const std::size_t> choices, std::uint64_t& calls) {
        if (++calls > max_condition_calls) fail_for_work(max_condition_calls, "calls of its conditions");
        for (std::size_t i = 0; i < inputs_.size(); ++i) {
            if (shown_[i] == choices[inputs_[i]]) continue;
            shown_[i] = choices[inputs_[i]];
            const auto& [name, values] = (*parameters_)[inputs_[i]];
            config_.set(name, values[shown_[i]]);
        }
        return condition_->holds(config_);
    }

    const Condition* condition_;
    const Parameters* parameters_;
    std::vector<std::size_t> inputs_;
    std::uint64_t combinations_ = 1;
    Config config_;
    std::vector<std::size_t> shown_;  ///< The choices in `config_`, so that only those that change are set.
    std::vector<Answer> answers_;
};

/// What the walks of one space have cost so far.
struct Effort {
    std::uint64_t calls = 0;
    std::uint64_t steps = 0;
    std::uint64_t settings = 0;
    std::uint64_t memo_bytes = 0;
};

/// Parameters that conditions link to each other, and to no others, with those conditions in their declared order.
struct Group {
    std::vector<std::size_t> parameters;
    std::vector<Check> checks;
};

std::vector<Group> groups_of(const SearchSpace& space) {
    const Parameters& parameters = space.parameters();
    std::vector<Check> checks;
    for (const Condition& condition : Access::conditions(space)) checks.emplace_back(condition, parameters);

    // A group is known by one of its parameters. Those with one value link nothing, and go with the conditions on none.
    const std::size_t constants = parameters.size();
    std::vector<std::size_t> group_of(parameters.size());
    for (std::size_t i = 0; i != parameters.size(); ++i) group_of[i] = parameters[i].values.size() == 1 ? constants : i;
    const auto group_for = [&](const Check& check) {
        std::size_t first = constants;
        for (const std::size_t input : check.inputs()) first = std::min(first, group_of[input]);
        return first;
    };
    for (const Check& check : checks) {
        const std::size_t joined = group_for(check);
        for (const std::size_t input : check.inputs()) {
            if (const std::size_t old = group_of[input]; old != constants) std::ranges::replace(group_of, old, joined);
        }
    }
    std::vector<Group> groups(parameters.size() + 1);
    for (std::size_t i = 0; i != parameters.size(); ++i) groups[group_of[i]].parameters.push_back(i);
    for (Check& check : checks) groups[group_for(check)].checks.push_back(std::move(check));
    std::erase_if(groups, [](const Group& group) { return group.parameters.empty() && group.checks.empty(); });
    return groups;
}

/// Binds one parameter of a group at each level, and leaves a branch as soon as a condition fails.
class Walk {
public:
    Walk(const Parameters& parameters, Group group, Effort& effort)
        : parameters_{parameters},
          strides_{strides_of(parameters_)},
          checks_{std::move(group.checks)},
          bound_(parameters_.size()),
          choices_(parameters_.size()),
          effort_{effort} {
        choose_order();
        std::ranges::copy_if(group.parameters, std::back_inserter(order_), [&](std::size_t i) { return !bound_[i]; });
        place_checks();
    }

    /// Gives `visit` the code of each valid setting of the group.
    void run(const std::function<void(std::uint64_t)>& visit) { descend(0, 0, visit); }

private:
    /// By how much the walk widens to bind the rest of a check's inputs.
    [[nodiscard]] std::uint64_t widening(const Check& check) const {
        std::uint64_t factor = 1;
        for (const std::size_t input : check.inputs()) factor *= bound_[input] ? 1 : parameters_[input].values.size();
        return factor;
    }

    /// Always completes the condition that is cheapest to complete, so that pruning comes early.
    void choose_order() {
        const auto is_bound = [&](std::size_t input) -> bool { return bound_[input]; };
        while (true) {
            const Check* next = nullptr;
            for (const Check& check : checks_) {
                if (std::ranges::all_of(check.inputs(), is_bound)) continue;
                if (next == nullptr || widening(check) < widening(*next)) next = &check;
            }
            if (next == nullptr) break;
            // Nothing prunes before the first condition, so its cost is known without paying it.
            if (order_.empty() && widening(*next) > max_condition_calls) {
                fail_for_work(max_condition_calls, "calls of its conditions");
            }
            for (const std::size_t input : next->inputs()) {
                if (!bound_[input]) order_.push_back(input);
                bound_[input] = true;
            }
        }
    }

    /// The checks of a level keep their declared order, so that one may guard the next against a zero divisor.
    void place_checks() {
        checks_at_.resize(order_.size() + 1);
        for (Check& check : checks_) {
            std::size_t depth = 0;
            for (const std::size_t input : check.inputs()) {
                depth =
                    std::max(depth, static_cast<std::size_t>(std::ranges::find(order_, input) - order_.begin()) + 1);
            }
            checks_at_[depth].push_back(&check);
            const bool is_asked_again = depth > check.inputs().size();
            if (is_asked_again && check.combinations() <= max_memo_bytes - effort_.memo_bytes) {
                effort_.memo_bytes += check.combinations();
                check.remember_answers();
            }
        }
    }

    void descend(std::size_t depth, std::uint64_t code, const std::function<void(std::uint64_t)>& visit) {
        if (++effort_.steps > max_walk_steps) fail_for_work(max_walk_steps, "steps");
        for (Check* check : checks_at_[depth]) {
            ++effort_.steps;
            if (!check->passes(choices_, effort_.calls)) return;
        }
        if (depth == order_.size()) {
            if (++settings_ > max_settings || ++effort_.settings > 2 * max_settings)
                fail_for_work(max_settings, "valid settings of parameters that conditions link");
            visit(code);
            return;
        }
        const std::size_t parameter = order_[depth];
        for (std::size_t choice = 0; choice < parameters_[parameter].values.size(); ++choice) {
            choices_[parameter] = choice;
            descend(depth + 1, code + choice * strides_[parameter], visit);
        }
    }

    const Parameters& parameters_;
    std::vector<std::uint64_t> strides_;
    std::vector<Check> checks_;
    std::vector<bool> bound_;
    std::vector<std::size_t> order_;
    std::vector<std::vector<Check*>> checks_at_;  ///< By the number of parameters that are bound.
    std::vector<std::size_t> choices_;
    std::uint64_t settings_ = 0;
    Effort& effort_;
};

}  // namespace

std::size_t count_configurations(const SearchSpace& space) {
    Effort effort;
    std::size_t product = 1;
    for (Group& group : groups_of(space)) {
        std::size_t settings = 0;
        Walk{space.parameters(), std::move(group), effort}.run([&](std::uint64_t /*code*/) { ++settings; });
        product *= settings;
    }
    return product;
}

Enumeration::Enumeration(const SearchSpace& space)
    : parameters_{&space.parameters()}, strides_{strides_of(space.parameters())} {
    Effort effort;
    for (Group& group : groups_of(space)) {
        Factor& factor = factors_.emplace_back(Factor{group.parameters, {}});
        Walk{parameters(), std::move(group), effort}.run([&](std::uint64_t code) { factor.codes.push_back(code); });
        size_ *= factor.codes.size();
    }
    if (size_ <= max_settings) join_factors();
    for (Factor& factor : factors_) std::ranges::sort(factor.codes);
}

/// One list is quicker to look things up in, and has the order that users expect.
void Enumeration::join_factors() {
    Factor whole{{}, {}};
    whole.codes.reserve(size_);
    if (size_ != 0) whole.codes.push_back(0);
    for (const Factor& factor : factors_) {
        whole.parameters.insert(whole.parameters.end(), factor.parameters.begin(), factor.parameters.end());
        const std::size_t known = whole.codes.size();
        whole.codes.resize(known * factor.codes.size());
        for (std::size_t i = whole.codes.size(); i-- > 0;)
            whole.codes[i] = whole.codes[i % known] + factor.codes[i / known];
    }
    factors_.clear();
    factors_.push_back(std::move(whole));
}

std::uint64_t Enumeration::code(std::size_t index) const noexcept {
    if (factors_.size() == 1) return factors_.front().codes[index];
    std::uint64_t sum = 0;
    for (auto factor = factors_.rbegin(); factor != factors_.rend(); ++factor) {
        sum += factor->codes[index % factor->codes.size()];
        index /= factor->codes.size();
    }
    return sum;
}

Config Enumeration::config(std::size_t index) const {
    const std::uint64_t own = code(index);
    Config config;
    for (std::size_t parameter = 0; parameter < parameters().size(); ++parameter) {
        const auto& [name, values] = parameters()[parameter];
        config.set(name, values[choice(own, parameter)]);
    }
    return config;
}

std::optional<std::size_t> Enumeration::find(const Config& config) const {
    if (config.size() != parameters().size()) return std::nullopt;
    std::uint64_t code = 0;
    for (std::size_t parameter = 0; parameter < parameters().size(); ++parameter) {
        const auto& [name, values] = parameters()[parameter];
        const Value* value = config.find(name);
        const auto listed = value == nullptr ? values.end() : std::ranges::find(values, *value);
        if (listed == values.end()) return std::nullopt;
        code += static_cast<std::uint64_t>(listed - values.begin()) * strides_[parameter];
    }
    return find_code(code);
}

std::optional<std::size_t> Enumeration::with_choice(std::uint64_t code, std::size_t parameter,
                                                    std::size_t new_choice) const {
    const std::uint64_t stride = strides_[parameter];
    return find_code(code - choice(code, parameter) * stride + new_choice * stride);
}

std::optional<std::size_t> Enumeration::find_code(std::uint64_t code) const {
    std::size_t index = 0;
    for (const Factor& factor : factors_) {
        std::uint64_t part = code;
        if (factors_.size() != 1) {
            part = 0;
            for (const std::size_t parameter : factor.parameters) part += choice(code, parameter) * strides_[parameter];
        }
        const auto position = std::ranges::lower_bound(factor.codes, part);
        if (position == factor.codes.end() || *position != part) return std::nullopt;
        index = index * factor.codes.size() + static_cast<std::size_t>(position - factor.codes.begin());
    }
    return index;
}

}  // namespace yoke::detail
