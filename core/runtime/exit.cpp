#include "runtime/exit.hpp"

#include "runtime/callbacks.hpp"
#include "runtime/context_state.hpp"
#include "support/process.hpp"

#include <unistd.h>

#include <cstdlib>
#include <mutex>
#include <vector>

namespace yoke::inline v1::detail {
namespace {

struct LiveContexts {
    std::mutex mutex;
    std::vector<std::weak_ptr<ContextState>> list;
};

LiveContexts& live_contexts() {
    static auto* const instance = new LiveContexts;
    return *instance;
}

void drain_all() noexcept {
    if (!may_clean_up()) return;
    stop_callbacks();
    std::unique_lock lock{live_contexts().mutex};
    const std::vector<std::weak_ptr<ContextState>> contexts = live_contexts().list;
    lock.unlock();
    for (const std::weak_ptr<ContextState>& weak : contexts) {
        if (const std::shared_ptr<ContextState> context = weak.lock()) context->drain();
    }
}

// PoCL compiles a kernel on its own thread when the launch runs, and the statics that its compiler makes then are
// destroyed before any handler that we could register. Only the main thread's thread-local objects go sooner.
struct MainThreadEnd {
    ~MainThreadEnd() {
        if (gettid() == getpid()) drain_all();
    }
};

void watch_this_thread() {
    thread_local const MainThreadEnd end;
}

[[maybe_unused]] const bool watching_the_loading_thread = (watch_this_thread(), true);

void before_drivers_shut_down() {
    drain_all();
    if (may_clean_up()) process_stage = ProcessStage::exiting;
}

}  // namespace

void drain_at_exit(const std::shared_ptr<ContextState>& context) {
    watch_this_thread();
    LiveContexts& live = live_contexts();
    const std::scoped_lock lock{live.mutex};
    std::erase_if(live.list, [](const std::weak_ptr<ContextState>& weak) { return weak.expired(); });
    live.list.push_back(context);
    // Handlers run in reverse, so one that is registered after a driver has started runs before that driver's own.
    if (!context->device().exit_handler_registered.exchange(true)) std::atexit(before_drivers_shut_down);
}

}  // namespace yoke::inline v1::detail
