// The subset of Python in which problem files are written. It can compute, and nothing else.
#pragma once

#include "t1/datum.hpp"
#include "t1/limits.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::t1 {

struct Node;

/// Bounds the work of one or more evaluations. A step is an operation, or an item of a list that one reads or makes.
struct StepBudget {
    std::uint64_t limit = max_steps;
    std::uint64_t spent = 0;
};

/// Parsed once, and then evaluated from any thread.
class Expression {
public:
    /// Throws InvalidArgument.
    explicit Expression(std::string_view text);

    /// The names that it reads, in the order of their first use.
    [[nodiscard]] const std::vector<std::string>& names() const noexcept { return names_; }

    /// `inputs` has a value for each of `names()`. Throws InvalidArgument.
    [[nodiscard]] Datum evaluate(std::span<const Datum> inputs, StepBudget& budget) const;

private:
    std::shared_ptr<const Node> root_;
    std::vector<std::string> names_;
};

}  // namespace yoke::t1
