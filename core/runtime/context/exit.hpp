// Ending a process that still has work queued.
#pragma once

#include <yoke/api.hpp>

namespace yoke::detail {

struct DeviceState;

/// Sees to it that at exit all queues are drained before this device's driver shuts down.
void drain_at_exit(DeviceState& device);

}  // namespace yoke::detail
