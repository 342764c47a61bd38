// Cutting a statement into passes: as few as can be, with temporary arrays between them.
#pragma once

#include "statement/pass_call.hpp"

#include <variant>

namespace yoke::kernels {

struct ArrayCopy {
    Array src;
    Array dest;
};

using Task = std::variant<std::shared_ptr<const PassCall>, ArrayCopy>;

/// What `dest = formula` has to run, in order, once it has been checked. `name` is as for `PassCall::make`.
std::vector<Task> schedule(const Context& context, std::string_view name, const Array& dest, const Formula& formula);

void run(const CommandQueue& queue, const Task& task);

}  // namespace yoke::kernels
