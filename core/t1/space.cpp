#include "t1/space.hpp"

#include "t1/captured.hpp"
#include "t1/lexer.hpp"
#include "t1/located.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <set>

namespace yoke::t1 {
namespace {

enum class ParameterType : std::uint8_t { integer, natural, real, double_real, boolean, text };

std::vector<Field> parameters_of(const Field& top) {
    const Field parameters = top["ConfigurationSpace"].required()["TuningParameters"].required();
    std::vector<Field> items = parameters.items();
    if (items.empty()) parameters.reject("has no parameters");
    return items;
}

ParameterType type_of(const Field& parameter) {
    return static_cast<ParameterType>(parameter["Type"].choice({"int", "uint", "float", "double", "bool", "string"}));
}

Value to_value(const Datum& given, ParameterType type, StepBudget& budget) {
    if (type == ParameterType::text) return given.is_text() ? given.text() : given.to_string();
    const Datum number = given.is_text() ? Expression{given.text()}.evaluate({}, budget) : given;
    if (type == ParameterType::real || type == ParameterType::double_real) return number.real();
    const std::int64_t whole = number.whole();
    if (type == ParameterType::natural && whole < 0) fail("{} is not a uint", whole);
    if (type != ParameterType::boolean) return whole;
    if (whole != 0 && whole != 1) fail("{} is not a bool", whole);
    return whole == 1;
}

Datum::List read_list(const Field& field, StepBudget& budget) {
    if (field.is_array()) {
        Datum::List items;
        for (const Field& item : field.items()) items.push_back(item.literal());
        return items;
    }
    const LocatedExpression formula = field.formula();
    const Datum value = located(formula.place, [&] { return formula.expression.evaluate({}, budget); });
    return value.is_list() ? value.list() : Datum::List{value};
}

/// Lists that are joined often overlap, so repeats are dropped.
std::vector<Value> read_values(const Field& parameter, StepBudget& budget) {
    const ParameterType type = type_of(parameter);
    const Field field = parameter["Values"];
    const std::string place = field.place();
    std::vector<Value> values;
    std::set<Value::Variant> seen;
    for (const Datum& item : read_list(field, budget)) {
        Value value = located(place, [&] { return to_value(item, type, budget); });
        if (seen.insert(value.variant()).second) values.push_back(std::move(value));
    }
    return values;
}

/// The conditions of a space share one count of steps, since enumeration calls them millions of times.
class Condition {
public:
    Condition(LocatedExpression formula, std::shared_ptr<std::atomic<std::uint64_t>> steps)
        : formula_{std::move(formula)}, steps_{std::move(steps)} {}

    bool operator()(const Config& config) const {
        std::vector<Datum> inputs;
        inputs.reserve(formula_.expression.names().size());
        for (const std::string& name : formula_.expression.names()) inputs.emplace_back(*config.find(name));
        try {
            StepBudget budget;
            const bool holds = formula_.expression.evaluate(inputs, budget).truth();
            if (steps_->fetch_add(budget.spent, std::memory_order_relaxed) > max_condition_steps) {
                fail("the conditions take more than the limit of {} steps in all", max_condition_steps);
            }
            return holds;
        } catch (const InvalidArgument& error) {
            fail("{}: {}, with {{{}}}", formula_.place, error.what(), config.to_string());
        }
    }

private:
    LocatedExpression formula_;
    std::shared_ptr<std::atomic<std::uint64_t>> steps_;
};

template <typename Number>
void tighten(std::optional<Number>& limit, Number value) {
    limit = std::min(limit.value_or(value), value);
}

double read_positive(const Field& field) {
    const double value = field.real();
    if (!std::isfinite(value) || value <= 0) field.reject("must be above 0");
    return value;
}

std::size_t to_count(double value) {
    return static_cast<std::size_t>(std::clamp(std::round(value), 1.0, 1e15));
}

void read_limit(const Field& limit, const SearchSpace& space, SearchOptions& options) {
    enum class Type : std::uint8_t { duration, count, fraction };
    const auto type =
        static_cast<Type>(limit["Type"].choice({"TuningDuration", "ConfigurationCount", "ConfigurationFraction"}));
    const double value = read_positive(limit["BudgetValue"]);
    if (type == Type::duration) {
        tighten(options.seconds, value);
    } else if (type == Type::count) {
        tighten(options.budget, to_count(value));
    } else {
        if (value > 1) limit["BudgetValue"].reject("a fraction must be at most 1");
        tighten(options.budget, to_count(value * static_cast<double>(space.count())));
    }
}

}  // namespace

SearchSpace read_space(const Field& top) {
    SearchSpace space;
    StepBudget budget;
    for (const Field& parameter : parameters_of(top)) {
        const std::string name = parameter["Name"].text();
        if (!is_identifier(name)) parameter["Name"].reject(fmt::format("'{}' cannot be the name of a macro", name));
        std::vector<Value> values = read_values(parameter, budget);
        located(parameter.place(), [&] { space.add(name, std::move(values)); });
    }
    const auto steps = std::make_shared<std::atomic<std::uint64_t>>(0);
    for (const Field& condition : top["ConfigurationSpace"]["Conditions"].items()) {
        // Real files leave names out of "Parameters", so they are taken from the expression.
        const LocatedExpression formula = condition["Expression"].formula();
        located(formula.place, [&] { space.require(formula.expression.names(), Condition{formula, steps}); });
    }
    if (const Field kernel = top["KernelSpecification"]; kernel.is_object()) keep_captured_launches(kernel, space);
    return space;
}

std::optional<Config> read_default_config(const Field& top, const SearchSpace& space) {
    const std::vector<Field> parameters = parameters_of(top);
    Config config;
    StepBudget budget;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const auto& [name, values] = space.parameters()[i];
        const std::vector<Field> defaults = parameters[i]["Default"].items();
        if (values.size() == 1) {  // Real files give their constants any Default.
            config.set(name, values.front());
        } else if (defaults.size() == 1) {
            const Datum given = defaults.front().literal();
            const ParameterType type = type_of(parameters[i]);
            config.set(name, located(defaults.front().place(), [&] { return to_value(given, type, budget); }));
        }
    }
    return space.contains(config) ? std::optional{config} : std::nullopt;
}

Value read_typed_value(const Field& entry) {
    const Datum given = entry["Value"].literal();
    const ParameterType type = type_of(entry);
    StepBudget budget;
    return located(entry.place(), [&] { return to_value(given, type, budget); });
}

SearchOptions read_search_options(const Field& top, const SearchSpace& space) {
    SearchOptions options;
    for (const Field& limit : top["Budget"].items()) read_limit(limit, space, options);

    // Other names are those of other tools' strategies, whose place the default one takes.
    const Field search = top["Search"];
    const std::string strategy = search["Name"] ? search["Name"].text() : "";
    if (strategy == "Random" || strategy == "random_sample") options.strategy = Strategy::random;
    for (const Field& attribute : search["Attributes"].items()) {
        const std::string name = attribute["Name"].text();
        const Field value = attribute["Value"];
        if (name == "Seed" || name == "seed") options.seed = static_cast<std::uint64_t>(value.whole());
        if (name == "max_fevals") tighten(options.budget, to_count(read_positive(value)));
        if (name == "time_limit") tighten(options.seconds, read_positive(value));
    }
    return options;
}

}  // namespace yoke::t1
