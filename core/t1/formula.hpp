// An expression together with its place in a problem file.
#pragma once

#include "t1/expression.hpp"

#include <yoke/config.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace yoke::t1 {

/// The values of names.
using Scope = std::map<std::string, Datum>;

/// `scope`, with a configuration's values added.
Scope with_config(Scope scope, const Config& config);

/// Its functions throw InvalidArgument with a message that starts with `place`.
struct LocatedExpression {
    Expression expression{"0"};
    std::string place{};
    std::weak_ptr<StepBudget> while_reading{};  ///< The whole file's, which expires once it has been read.

    /// The values of the expression's names.
    [[nodiscard]] std::vector<Datum> inputs(const Scope& scope) const;

    [[nodiscard]] Datum value(const Scope& scope) const;

    /// A whole number from `least` up to 2^40, which is beyond any device and leaves room to multiply.
    [[nodiscard]] std::int64_t size(const Scope& scope, std::int64_t least) const;
};

}  // namespace yoke::t1
