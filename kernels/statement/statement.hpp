// Statements, for the built-ins that are made of them.
#pragma once

#include "statement/formula.hpp"
#include "support/checks.hpp"

#include <yoke/autotune.hpp>
#include <yoke/expression.hpp>
#include <yoke/queue.hpp>

#include <string_view>

namespace yoke::kernels {

/// The store's name for the element-wise kernels of users' statements.
inline constexpr std::string_view elementwise_name = "yoke.elementwise";

/// Throws unless the device can read the formula's arrays and compute in its types.
void check_operands(const Checks& checks, const Formula& formula);

/// Enqueues `dest = value`, for a value that has dest's dtype, even one with no arithmetic. `name` is the store's for
/// its element-wise kernels, and is static. Throws as a statement does.
void assign(const CommandQueue& queue, std::string_view name, const Array& dest, const Expression& value);

/// The problem of tuning that statement's last kernel. Whatever comes before it is enqueued now.
TuningProblem assignment_problem(const CommandQueue& queue, std::string_view name, const Array& dest,
                                 const Expression& value);

}  // namespace yoke::kernels
