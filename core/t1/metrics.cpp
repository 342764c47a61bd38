#include "t1/metrics.hpp"

#include <yoke/error.hpp>

#include <algorithm>
#include <cmath>

namespace yoke::t1 {
namespace {

constexpr std::size_t max_metrics = 16;

}  // namespace

Metrics::Metrics(const Field& top, const Scopes& scopes, const std::vector<KernelArgument>& arguments)
    : constants_{scopes.constants} {
    for (const KernelArgument& argument : arguments) {
        if (argument.kind == KernelArgument::Kind::scalar && argument.fill.kind == Fill::Kind::constant)
            constants_.emplace(argument.name, argument.fill.value);
    }
    Scope names = with_config(scopes.sample, {{"time", 1.0}, {"energy", 1.0}});
    names.insert(constants_.begin(), constants_.end());
    for (const Field& metric : top["Metrics"].items()) {
        // Other tools have other things under this key.
        if (!metric.is_object() || !metric["Expression"]) continue;
        const std::string name = metric["Name"].text();
        const auto has_name = [&](const auto& earlier) { return earlier.first == name; };
        if (name.empty() || name == "time" || name == "energy" || std::ranges::any_of(formulas_, has_name))
            metric["Name"].reject("must not be empty, time, energy or that of another metric");
        if (formulas_.size() == max_metrics) metric.reject("a file may have at most 16 metrics");
        static_cast<void>(formulas_.emplace_back(name, metric["Expression"].formula()).second.inputs(names));
    }
}

std::vector<ProblemFile::Metric> Metrics::of(const TuningTrial& trial) const {
    Scope scope = with_config(with_config(constants_, trial.config), {{"time", trial.seconds * 1e3}});
    if (trial.joules) scope.insert_or_assign("energy", Datum{*trial.joules});
    std::vector<ProblemFile::Metric> metrics;
    for (const auto& [name, formula] : formulas_) {
        ProblemFile::Metric& metric = metrics.emplace_back(ProblemFile::Metric{name});
        if (trial.status != TuningTrial::Status::ok) continue;
        try {
            if (const double value = formula.value(scope).real(); std::isfinite(value)) metric.value = value;
        } catch (const InvalidArgument&) {
            continue;  // A figure that cannot be had must not cost the user the run's results.
        }
    }
    return metrics;
}

}  // namespace yoke::t1
