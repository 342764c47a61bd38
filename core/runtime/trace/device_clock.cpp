#include "runtime/trace/device_clock.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

constexpr int first_probes = 8;
constexpr std::chrono::milliseconds anchor_life{250};

// A GPU answers a probe well within this. A later answer is picked up by a later call.
constexpr std::chrono::microseconds patience{50};

}  // namespace

TraceClock::time_point Anchor::time_of(backend::Event& other) const {
    return time + std::chrono::round<TraceClock::duration>(std::chrono::duration<double>{other.seconds_since(*event)});
}

DeviceClock::DeviceClock(backend::Context& driver) : queue_{own(driver.create_queue(true))} {
    for (int i = 0; i < first_probes; ++i) {
        start_probe();
        probe_->wait();
        adopt_probe();
    }
}

void DeviceClock::start_probe() {
    probe_started_ = TraceClock::now();
    probe_ = own(queue_->marker());
}

/// The probe completed between its start and now. The old anchor's word counts as far as it agrees with that, so that
/// a slow answer does no harm, and the timeline does not jump.
void DeviceClock::adopt_probe() {
    const TraceClock::time_point now = TraceClock::now();
    const TraceClock::time_point time = anchor_ ? std::clamp(anchor_->time_of(*probe_), probe_started_, now) : now;
    anchor_ = std::make_shared<const Anchor>(Anchor{std::move(probe_), time});
}

std::shared_ptr<const Anchor> DeviceClock::recent_anchor() {
    const std::scoped_lock lock{mutex_};
    if (!probe_ && TraceClock::now() - probe_started_ >= anchor_life) start_probe();
    while (probe_) {
        if (probe_->done()) adopt_probe();
        if (TraceClock::now() - probe_started_ >= patience) break;
    }
    return anchor_;
}

}  // namespace yoke::detail
