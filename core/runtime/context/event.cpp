#include <yoke/event.hpp>

#include "base/fail.hpp"
#include "runtime/context/backoff.hpp"
#include "runtime/context/event_state.hpp"

#include <chrono>
#include <cmath>
#include <thread>

namespace yoke {
inline namespace v2 {

void Event::wait(Wait how) const {
    if (how == Wait::sleep) {
        // NVIDIA's OpenCL has no wait that sleeps, so poll.
        static_cast<void>(wait_at_most(HUGE_VAL, how));
        return;
    }
    state_->context->health().call_driver([&] { state_->marker.event->wait(); });
    state_->note_complete();
}

bool Event::wait_at_most(double seconds, Wait how) const {
    const auto start = std::chrono::steady_clock::now();
    for (detail::Backoff backoff; !done();) {
        if (std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count() >= seconds) return false;
        how == Wait::sleep ? std::this_thread::sleep_for(backoff.next()) : std::this_thread::yield();
    }
    return true;
}

bool Event::done() const {
    const bool complete = state_->context->health().call_driver([&] { return state_->marker.event->done(); });
    if (complete) state_->note_complete();
    // NVIDIA's OpenCL can say that an event is still running after its queue has been finished.
    return complete || (state_->progress && state_->progress->passed(state_->marker.epoch));
}

double Event::seconds_since(const Event& earlier) const {
    if (!state_->timed || !earlier.state_->timed) {
        fail("an event has a time only if its queue was made with {{.profiling = true}}");
    }
    if (state_->context != earlier.state_->context) fail("the times of two contexts' events cannot be compared");
    earlier.wait();
    wait();
    return state_->context->health().call_driver(
        [&] { return state_->marker.event->seconds_since(*earlier.state_->marker.event); });
}

}  // namespace v2
}  // namespace yoke
