#include <yoke/event.hpp>

#include "base/fail.hpp"
#include "runtime/context/backoff.hpp"
#include "runtime/context/event_state.hpp"

#include <thread>

namespace yoke {
inline namespace v2 {

void Event::wait(Wait how) const {
    if (how == Wait::sleep) {
        // NVIDIA's OpenCL has no wait that sleeps, so poll.
        for (detail::Backoff backoff; !done();) std::this_thread::sleep_for(backoff.next());
        return;
    }
    state_->context->health().call_driver([&] { state_->marker.event->wait(); });
    state_->note_complete();
}

bool Event::done() const {
    const bool complete = state_->context->health().call_driver([&] { return state_->marker.event->done(); });
    if (complete) state_->note_complete();
    return complete;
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
