#include "search/enumeration.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"

#include <algorithm>
#include <functional>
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

/// Binds one parameter at each level, and leaves a branch as soon as a condition fails.
class Walk {
public:
    explicit Walk(const SearchSpace& space)
        : parameters_{space.parameters()},
          strides_{strides_of(parameters_)},
          bound_(parameters_.size()),
          choices_(parameters_.size()) {
        for (const Condition& condition : Access::conditions(space)) checks_.emplace_back(condition, parameters_);
        choose_order();
        place_checks();
    }

    /// Gives `visit` the code of each valid setting of the parameters that conditions name. Returns the count of
    /// configurations, which includes the free parameters.
    std::size_t run(const std::function<void(std::uint64_t)>& visit) {
        descend(0, 0, visit);
        return count_;
    }

    /// Whether no condition names it.
    [[nodiscard]] bool is_free(std::size_t parameter) const { return !bound_[parameter]; }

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
        for (std::size_t parameter = 0; parameter < parameters_.size(); ++parameter) {
            if (is_free(parameter)) free_combinations_ *= parameters_[parameter].values.size();
        }
    }

    /// The checks of a level keep their declared order, so that one may guard the next against a zero divisor.
    void place_checks() {
        checks_at_.resize(order_.size() + 1);
        std::uint64_t memo_bytes_left = max_memo_bytes;
        for (Check& check : checks_) {
            std::size_t depth = 0;
            for (const std::size_t input : check.inputs()) {
                depth =
                    std::max(depth, static_cast<std::size_t>(std::ranges::find(order_, input) - order_.begin()) + 1);
            }
            checks_at_[depth].push_back(&check);
            const bool is_asked_again = depth > check.inputs().size();
            if (is_asked_again && check.combinations() <= memo_bytes_left) {
                memo_bytes_left -= check.combinations();
                check.remember_answers();
            }
        }
    }

    void descend(std::size_t depth, std::uint64_t code, const std::function<void(std::uint64_t)>& visit) {
        if (++steps_ > max_walk_steps) fail_for_work(max_walk_steps, "steps");
        for (Check* check : checks_at_[depth]) {
            ++steps_;
            if (!check->passes(choices_, calls_)) return;
        }
        if (depth == order_.size()) {
            if (free_combinations_ > max_configurations - count_) {
                fail("the search space is too large: it has more than {} valid configurations", max_configurations);
            }
            count_ += free_combinations_;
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
    std::uint64_t free_combinations_ = 1;

    std::vector<std::size_t> choices_;
    std::uint64_t count_ = 0;
    std::uint64_t calls_ = 0;
    std::uint64_t steps_ = 0;
};

}  // namespace

std::size_t count_configurations(const SearchSpace& space) {
    return Walk{space}.run([](std::uint64_t /*code*/) {});
}

Enumeration::Enumeration(const SearchSpace& space)
    : parameters_{&space.parameters()}, strides_{strides_of(space.parameters())} {
    Walk walk{space};
    codes_.reserve(walk.run([&](std::uint64_t code) { codes_.push_back(code); }));
    for (std::size_t parameter = 0; parameter < parameters().size(); ++parameter) {
        if (!walk.is_free(parameter)) continue;
        const std::size_t known = codes_.size();
        for (std::size_t choice = 1; choice < parameters()[parameter].values.size(); ++choice) {
            for (std::size_t i = 0; i < known; ++i) codes_.push_back(codes_[i] + choice * strides_[parameter]);
        }
    }
    std::ranges::sort(codes_);
}

Config Enumeration::config(std::size_t index) const {
    Config config;
    for (std::size_t parameter = 0; parameter < parameters().size(); ++parameter) {
        const auto& [name, values] = parameters()[parameter];
        config.set(name, values[choice(index, parameter)]);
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

std::optional<std::size_t> Enumeration::with_choice(std::size_t index, std::size_t parameter,
                                                    std::size_t new_choice) const {
    const std::uint64_t stride = strides_[parameter];
    return find_code(codes_[index] - choice(index, parameter) * stride + new_choice * stride);
}

std::optional<std::size_t> Enumeration::find_code(std::uint64_t code) const {
    const auto position = std::ranges::lower_bound(codes_, code);
    if (position == codes_.end() || *position != code) return std::nullopt;
    return static_cast<std::size_t>(position - codes_.begin());
}

}  // namespace yoke::detail
