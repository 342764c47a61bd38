#include "runtime/command_timer.hpp"

#include "backend/fail.hpp"

namespace yoke {
inline namespace v2 {
namespace detail {

void CommandTimer::start() {
    const std::scoped_lock lock{mutex_};
    intervals_.clear();
    running_ = true;
}

void CommandTimer::enqueue(backend::CommandQueue& queue, const backend::Commands& command) {
    const std::scoped_lock lock{mutex_};
    if (!running_) return command(queue);
    DriverPtr<backend::Event> before = own(queue.marker());
    command(queue);
    intervals_.emplace_back(std::move(before), own(queue.marker()));
}

double CommandTimer::stop(Timeline& timeline, Health& health) {
    std::unique_lock lock{mutex_};
    if (!running_.exchange(false)) fail("a tuning queue was stopped without being started");
    const std::vector<Interval> intervals = std::exchange(intervals_, {});
    lock.unlock();

    timeline.finish();
    return health.guard([&] {
        double seconds = 0;
        for (const auto& [before, after] : intervals) seconds += after->seconds_since(*before);
        return seconds;
    });
}

}  // namespace detail
}  // namespace v2
}  // namespace yoke
