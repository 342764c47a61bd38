#include "tuning/crash_watch.hpp"

#include "runtime/device/process.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <set>

namespace yoke::detail {
namespace {

struct Hook {
    int signal = 0;
    bool installed = false;
    struct sigaction previous {};
};

std::array<Hook, 5> hooks{{{SIGSEGV}, {SIGBUS}, {SIGILL}, {SIGFPE}, {SIGABRT}}};
std::atomic<int> only_watched = -1;
std::mutex watch_mutex;

std::set<int>& watched() {
    static auto* const descriptors = new std::set<int>;
    return *descriptors;
}

void on_crash(int signal, siginfo_t* details, void* /*machine*/) {
    if (const int descriptor = only_watched; descriptor >= 0 && process_stage != ProcessStage::forked)
        note_crash(descriptor);
    for (const Hook& hook : hooks) {
        if (hook.signal == signal) sigaction(signal, &hook.previous, nullptr);
    }
    // A fault happens again on return. A signal that was sent must be sent again.
    if (details->si_code <= 0) raise(signal);
}

void update_hooks() noexcept {
    only_watched = watched().size() == 1 ? *watched().begin() : -1;
    struct sigaction ours {};
    ours.sa_sigaction = on_crash;
    ours.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (Hook& hook : hooks) {
        struct sigaction current {};
        sigaction(hook.signal, nullptr, &current);
        if (!watched().empty() && !hook.installed) {
            hook.installed = sigaction(hook.signal, &ours, &hook.previous) == 0;
        } else if (watched().empty() && current.sa_sigaction == on_crash) {
            // Otherwise a driver's compiler has put its own handler on top, and will hand on to this one.
            hook.installed = sigaction(hook.signal, &hook.previous, nullptr) != 0;
        }
    }
}

}  // namespace

void note_crash(int descriptor) noexcept {
    [[maybe_unused]] const ssize_t written = pwrite(descriptor, "!", 1, 0);
}

void watch_for_crash(int descriptor) {
    const std::scoped_lock lock{watch_mutex};
    watched().insert(descriptor);
    update_hooks();
}

void stop_watching_for_crash(int descriptor) noexcept {
    const std::scoped_lock lock{watch_mutex};
    watched().erase(descriptor);
    update_hooks();
}

}  // namespace yoke::detail
