#include "runtime/live_contexts.hpp"

#include "runtime/context_state.hpp"

#include <mutex>

namespace yoke::inline v1::detail {
namespace {

struct Registry {
    std::mutex mutex;
    std::vector<std::weak_ptr<ContextState>> contexts;
};

Registry& registry() {
    static auto* const instance = new Registry;
    return *instance;
}

}  // namespace

void add_live_context(const std::shared_ptr<ContextState>& context) {
    const std::scoped_lock lock{registry().mutex};
    std::erase_if(registry().contexts, [](const std::weak_ptr<ContextState>& weak) { return weak.expired(); });
    registry().contexts.push_back(context);
}

std::vector<std::shared_ptr<ContextState>> live_contexts() {
    std::vector<std::shared_ptr<ContextState>> live;
    const std::scoped_lock lock{registry().mutex};
    for (const std::weak_ptr<ContextState>& weak : registry().contexts) {
        if (std::shared_ptr<ContextState> context = weak.lock()) live.push_back(std::move(context));
    }
    return live;
}

void trim_contexts_of(const DeviceInfo& device) {
    for (const std::shared_ptr<ContextState>& context : live_contexts()) {
        if (context->info().identity == device.identity && !context->health().lost()) context->trim();
    }
}

}  // namespace yoke::inline v1::detail
