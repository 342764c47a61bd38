#include "runtime/command/command_timer.hpp"

#include "base/fail.hpp"

namespace yoke::detail {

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

double CommandTimer::stop(QueueProgress& progress, Health& health) {
    std::unique_lock lock{mutex_};
    if (!running_.exchange(false)) fail("a tuning queue was stopped without being started");
    const std::vector<Interval> intervals = std::exchange(intervals_, {});
    lock.unlock();

    progress.finish();
    return health.call_driver([&] {
        double seconds = 0;
        for (const auto& [before, after] : intervals) seconds += after->seconds_since(*before);
        return seconds;
    });
}

}  // namespace yoke::detail
