#pragma once

#include <sched.h>

#include <functional>

namespace yoke {
inline namespace v2 {
namespace detail {

/// The main thread's cores, since the thread that first needs help may be pinned to one. Empty if they are unknown.
cpu_set_t background_cores() noexcept;

/// Starts a detached thread on those cores, never a real-time one, that leaves signals to the application's own
/// threads. Throws Error.
void start_background_thread(const char* name, std::function<void()> body);

}  // namespace detail
}  // namespace v2
}  // namespace yoke
