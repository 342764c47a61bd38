#include "runtime/context/exit.hpp"

#include "runtime/context/callbacks.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/context/live_contexts.hpp"
#include "runtime/device/process.hpp"

#include <unistd.h>

#include <cstdlib>

namespace yoke::detail {
namespace {

/// From here on destructors leave the driver's objects to the operating system: some drivers crash if called later.
void begin_exit() noexcept {
    if (!may_clean_up()) return;
    for (const std::shared_ptr<ContextState>& context : live_contexts()) context->drain();
    run_due_callbacks();
    stop_callbacks();
    process_stage = ProcessStage::exiting;
}

// PoCL compiles a kernel on its own thread when the launch runs, and the statics that its compiler makes then are
// destroyed before any handler that we could register. Only the main thread's thread-local objects go sooner.
struct MainThreadEnd {
    ~MainThreadEnd() {
        if (gettid() == getpid()) begin_exit();
    }
};

// For a program that makes its contexts on other threads.
[[maybe_unused]] const bool watching_the_loading_thread = [] {
    thread_local const MainThreadEnd end;
    return true;
}();

}  // namespace

void drain_at_exit(DeviceState& device) {
    // Both kinds of handler run in reverse, so those registered after a driver has started run before its own.
    thread_local const MainThreadEnd end;
    if (!device.exit_handler_registered.exchange(true)) std::atexit(begin_exit);
}

}  // namespace yoke::detail
