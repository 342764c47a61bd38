#include "runtime/exit.hpp"

#include "runtime/callbacks.hpp"
#include "runtime/context_state.hpp"
#include "runtime/live_contexts.hpp"
#include "support/process.hpp"

#include <unistd.h>

#include <cstdlib>

namespace yoke::inline v1::detail {
namespace {

void drain_all() noexcept {
    if (!may_clean_up()) return;
    for (const std::shared_ptr<ContextState>& context : live_contexts()) context->drain();
    run_due_callbacks();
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
    if (!may_clean_up()) return;
    stop_callbacks();
    process_stage = ProcessStage::exiting;
}

}  // namespace

void drain_at_exit(DeviceState& device) {
    watch_this_thread();
    // Handlers run in reverse, so one that is registered after a driver has started runs before that driver's own.
    if (!device.exit_handler_registered.exchange(true)) std::atexit(before_drivers_shut_down);
}

}  // namespace yoke::inline v1::detail
