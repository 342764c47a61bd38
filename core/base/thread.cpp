#include "base/thread.hpp"

#include "base/fail.hpp"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <system_error>
#include <thread>

namespace yoke::detail {

cpu_set_t background_cores() noexcept {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    sched_getaffinity(getpid(), sizeof cores, &cores);
    return cores;
}

void start_background_thread(const char* name, std::function<void()> body) {
    // A thread starts with its parent's mask.
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    std::error_code failure;
    try {
        std::thread thread{std::move(body)};
        pthread_setname_np(thread.native_handle(), name);
        const cpu_set_t cores = background_cores();
        pthread_setaffinity_np(thread.native_handle(), sizeof cores, &cores);
        const sched_param ordinary{};
        pthread_setschedparam(thread.native_handle(), SCHED_OTHER, &ordinary);
        thread.detach();
    } catch (const std::system_error& error) {
        failure = error.code();
    }
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    if (failure) fail<Error>("cannot start the thread {}: {}", name, failure.message());
}

bool call_in_folder(const std::string& folder, const std::function<void()>& work) {
    const auto call = [&] {
        if (unshare(CLONE_FS) != 0 || chdir(folder.c_str()) != 0) return false;
        work();
        return true;
    };
    return std::async(std::launch::async, call).get();
}

}  // namespace yoke::detail
