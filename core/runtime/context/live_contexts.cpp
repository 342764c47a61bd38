#include "runtime/context/live_contexts.hpp"

#include "base/log.hpp"
#include "runtime/context/context_state.hpp"

#include <mutex>

namespace yoke::detail {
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

void make_with_room(ContextState& context, const std::function<void()>& make) {
    context.health().require();
    context.collect();
    try {
        return make();
    } catch (const OutOfMemory& error) {
        log(Level::info, "trimming the pools: {}", error.what());
    }
    context.trim();
    for (const std::shared_ptr<ContextState>& other : live_contexts()) {
        if (other.get() == &context || other->info().identity != context.info().identity) continue;
        try {
            other->trim();
        } catch (const Error& error) {
            // That context's own calls report its fault.
            log(Level::info, "cannot trim another context: {}", error.what());
        }
    }
    make();
}

}  // namespace yoke::detail
