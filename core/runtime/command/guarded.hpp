// Guard mode's checks round a command.
#pragma once

#include "runtime/command/command.hpp"

#include <functional>

namespace yoke::detail {

/// Calls `put`, which puts the command on `queue`. If it is a launch, this waits for it, and throws Error if the kernel
/// wrote outside a buffer or changed one that it should only read.
void run_guarded(Guard& guard, const Command& command, backend::CommandQueue& queue, const std::function<void()>& put);

}  // namespace yoke::detail
