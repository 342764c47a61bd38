#pragma once

#include <functional>

namespace yoke::inline v1::detail {

/// Starts a detached thread that leaves signals to the application's own threads. Throws Error.
void start_background_thread(const char* name, std::function<void()> body);

}  // namespace yoke::inline v1::detail
