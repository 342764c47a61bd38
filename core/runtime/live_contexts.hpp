// The contexts that are alive in this process.
#pragma once

#include <yoke/device.hpp>

#include <memory>
#include <vector>

namespace yoke::inline v1::detail {

class ContextState;

void add_live_context(const std::shared_ptr<ContextState>& context);

std::vector<std::shared_ptr<ContextState>> live_contexts();

/// Trims every context on this card, whatever its backend, as they all draw on the same memory.
void trim_contexts_of(const DeviceInfo& device);

}  // namespace yoke::inline v1::detail
