// The thread behind `Event::on_complete`.
#pragma once

#include <yoke/api.hpp>

namespace yoke::detail {

/// Runs, on this thread, the callbacks whose events have finished.
void run_due_callbacks() noexcept;

/// For the end of the process: waits for a callback that is running, and lets no other start.
void stop_callbacks() noexcept;

}  // namespace yoke::detail
