// The threads that share large copies on the host.
#pragma once

#include <yoke/api.hpp>

#include <cstdint>
#include <functional>

namespace yoke::detail {

/// Calls `task(0)` to `task(count - 1)`, which must not throw, on this thread and any staging threads that are free.
/// The threads start on the first call that can use them. Throws InvalidArgument for a bad YOKE_STAGING_THREADS.
void share_work(std::int64_t count, const std::function<void(std::int64_t)>& task);

}  // namespace yoke::detail
