#include <yoke/event.hpp>

#include "backend/fail.hpp"
#include "runtime/event_state.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace yoke::inline v1 {

using namespace std::chrono_literals;

void Event::wait(Wait how) const {
    if (how == Wait::sleep) {
        // NVIDIA's OpenCL has no wait that sleeps, so poll: often at first, then a thousand times a second.
        for (std::chrono::microseconds pause = 10us; !done(); pause = std::min(pause * 3 / 2, 1000us)) {
            std::this_thread::sleep_for(pause);
        }
        return;
    }
    state_->context->health().guard([&] { state_->marker.event->wait(); });
    state_->timeline->note_completed(state_->marker.epoch);
}

bool Event::done() const {
    const bool complete = state_->context->health().guard([&] { return state_->marker.event->done(); });
    if (complete) state_->timeline->note_completed(state_->marker.epoch);
    return complete;
}

double Event::seconds_since(const Event& earlier) const {
    if (!state_->timed || !earlier.state_->timed) {
        fail("an event has a time only if its queue was made with {{.profiling = true}}");
    }
    if (state_->context != earlier.state_->context) fail("the times of two contexts' events cannot be compared");
    earlier.wait();
    wait();
    return state_->context->health().guard(
        [&] { return state_->marker.event->seconds_since(*earlier.state_->marker.event); });
}

}  // namespace yoke::inline v1
