// The device time of a queue's commands, without the gaps between them.
#pragma once

#include "backend/queue.hpp"
#include "runtime/context/queue_progress.hpp"

#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

namespace yoke::detail {

class CommandTimer {
public:
    [[nodiscard]] bool running() const noexcept { return running_.load(std::memory_order_relaxed); }

    /// Drops any measurement that is under way.
    void start();

    /// Enqueues a command, between two markers if the timer is running.
    void enqueue(backend::CommandQueue& queue, const backend::Commands& command);

    /// Waits for the commands since `start`, and returns their seconds. Throws InvalidArgument if it is not running.
    [[nodiscard]] double stop(QueueProgress& progress, Health& health);

private:
    using Interval = std::pair<DriverPtr<backend::Event>, DriverPtr<backend::Event>>;

    std::mutex mutex_;
    std::atomic<bool> running_ = false;
    std::vector<Interval> intervals_;
};

}  // namespace yoke::detail
