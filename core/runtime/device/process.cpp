#include "runtime/device/process.hpp"

#include <yoke/error.hpp>

#include <pthread.h>

#include <mutex>
#include <new>

namespace yoke::detail {

void watch_for_fork() {
    static std::once_flag once;
    std::call_once(once, [] { pthread_atfork(nullptr, nullptr, [] { process_stage = ProcessStage::forked; }); });
}

void fail_in_forked_child() {
    throw Error{
        "this process was forked after its parent used Yoke, and device drivers do not survive a fork: "
        "fork before the first use, or exec"};
}

void DriverDeleter::operator()(backend::Interface* object) const noexcept {
    if (may_clean_up()) {
        delete object;
        return;
    }
    // A list keeps the object reachable, so that leak checkers stay quiet.
    struct Abandoned {
        backend::Interface* object;
        Abandoned* next;
    };
    static std::atomic<Abandoned*> abandoned = nullptr;
    if (auto* entry = new (std::nothrow) Abandoned{object, nullptr}) entry->next = abandoned.exchange(entry);
}

}  // namespace yoke::detail
