#include "t1/formula.hpp"

#include "t1/located.hpp"

namespace yoke::t1 {

Scope with_config(Scope scope, const Config& config) {
    for (const auto& [name, value] : config) scope.insert_or_assign(name, Datum{value});
    return scope;
}

std::vector<Datum> LocatedExpression::inputs(const Scope& scope) const {
    std::vector<Datum> values;
    for (const std::string& name : expression.names()) {
        const auto found = scope.find(name);
        if (found == scope.end()) fail("{}: the name '{}' is not defined here", place, name);
        values.push_back(found->second);
    }
    return values;
}

Datum LocatedExpression::value(const Scope& scope) const {
    const std::vector<Datum> values = inputs(scope);
    StepBudget own;
    const std::shared_ptr<StepBudget> shared = while_reading.lock();
    StepBudget& budget = shared ? *shared : own;
    return located(place, [&] { return expression.evaluate(values, budget); });
}

std::int64_t LocatedExpression::size(const Scope& scope, std::int64_t least) const {
    constexpr std::int64_t most = std::int64_t{1} << 40U;
    const Datum result = value(scope);
    const std::int64_t whole = located(place, [&] { return result.whole(); });
    if (whole < least || whole > most) fail("{}: is {}, and must be from {} to 2^40", place, whole, least);
    return whole;
}

}  // namespace yoke::t1
