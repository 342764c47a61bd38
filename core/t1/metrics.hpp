// Figures that a problem file works out from each trial, such as GFLOP/s.
#pragma once

#include "t1/arguments.hpp"
#include "t1/field.hpp"

#include <yoke/problem_file.hpp>

#include <vector>

namespace yoke::t1 {

class Metrics {
public:
    Metrics() = default;

    /// Throws InvalidArgument.
    Metrics(const Field& top, const Scopes& scopes, const std::vector<KernelArgument>& arguments);

    [[nodiscard]] std::vector<ProblemFile::Metric> of(const TuningTrial& trial) const;

private:
    Scope constants_;
    std::vector<std::pair<std::string, LocatedExpression>> formulas_;
};

}  // namespace yoke::t1
