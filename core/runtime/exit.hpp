// Ending a process that still has work queued.
#pragma once

#include <memory>

namespace yoke::inline v1::detail {

class ContextState;

/// If the context is alive at exit, its queues are drained before the driver shuts down.
void drain_at_exit(const std::shared_ptr<ContextState>& context);

}  // namespace yoke::inline v1::detail
