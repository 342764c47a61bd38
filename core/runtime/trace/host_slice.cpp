#include "runtime/trace/host_slice.hpp"

#include "base/log.hpp"

#include <unistd.h>

namespace yoke::detail {

HostSlice::~HostSlice() {
    if (file_ == nullptr) return;
    try {
        thread_local bool named = false;
        if (!std::exchange(named, true)) file_->name_track(gettid(), "host");
        file_->add(gettid(), activity_, start_, TraceClock::now());
        file_->flush();
    } catch (const std::exception& error) {
        log(Level::warn, "the trace lacks {}: {}", activity_.name, error.what());
    }
}

}  // namespace yoke::detail
