#pragma once

#include <yoke/api.hpp>

#include <sched.h>

#include <functional>
#include <string>

namespace yoke::detail {

/// The main thread's cores, since the thread that first needs help may be pinned to one. Empty if they are unknown.
cpu_set_t background_cores() noexcept;

/// Starts a detached thread on those cores, never a real-time one, that leaves signals to the application's own
/// threads. Throws Error.
void start_background_thread(const char* name, std::function<void()> body);

/// Calls `work` on a thread whose working directory is `folder`, waits, and throws what it does. The rest of the
/// process keeps its own. Returns false, with no call, if the system forbids that, as many containers do.
bool call_in_folder(const std::string& folder, const std::function<void()>& work);

}  // namespace yoke::detail
