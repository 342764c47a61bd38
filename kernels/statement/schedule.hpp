// Cutting a statement into passes: as few as can be, with temporary arrays between them.
#pragma once

#include "statement/pass_call.hpp"

#include <variant>

namespace yoke::kernels {

struct ArrayCopy {
    Array src;
    Array dest;
};

/// A call of another built-in, such as the selection behind a median.
struct OtherCall {
    const char* name;
    Array result;
    std::function<void(const CommandQueue&, const Array& result)> enqueue;
};

using Task = std::variant<std::shared_ptr<const PassCall>, ArrayCopy, OtherCall>;

/// What `dest = formula` has to run, in order, once it has been checked. `name` is as for `PassCall::make`.
std::vector<Task> schedule(const Context& context, std::string_view name, const Array& dest, const Formula& formula);

/// What has to run before a kernel that has no reductions can compute the formula, which is left reading the results.
std::vector<Task> schedule_reductions(const Context& context, std::string_view name, Formula& formula);

void run(const CommandQueue& queue, const Task& task);

}  // namespace yoke::kernels
