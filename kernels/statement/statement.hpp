// Statements, for the built-ins that are made of them.
#pragma once

#include <yoke/autotune.hpp>
#include <yoke/expression.hpp>
#include <yoke/queue.hpp>

#include <string_view>

namespace yoke::kernels {

/// Enqueues `dest = value`, for a value that has dest's dtype, even one with no arithmetic. `name` is the store's for
/// its element-wise kernels, and is static. Throws as a statement does.
void assign(const CommandQueue& queue, std::string_view name, const Array& dest, const Expression& value);

/// The problem of tuning that statement's last kernel. Whatever comes before it is enqueued now.
TuningProblem assignment_problem(const CommandQueue& queue, std::string_view name, const Array& dest,
                                 const Expression& value);

}  // namespace yoke::kernels
