// The contexts that are alive in this process.
#pragma once

#include <yoke/api.hpp>

#include <functional>
#include <memory>
#include <vector>

namespace yoke::detail {

class ContextState;

void add_live_context(const std::shared_ptr<ContextState>& context);

std::vector<std::shared_ptr<ContextState>> live_contexts();

/// Calls `make`, which takes memory from the driver. If there is too little, it trims every context on the card,
/// whatever its backend, and calls it once more.
void make_with_room(ContextState& context, const std::function<void()>& make);

}  // namespace yoke::detail
