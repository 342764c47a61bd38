// How far one queue has got through its commands.
#pragma once

#include "backend/queue.hpp"
#include "runtime/context/health.hpp"
#include "runtime/device/process.hpp"

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>

namespace yoke::detail {

/// A stretch of a queue's commands, which ends at the next marker or finish. No two queues share a number.
/// Noting a command's epoch costs one load; a driver event is recorded only when someone asks if the epoch is over.
using Epoch = std::uint64_t;

struct Marker {
    std::shared_ptr<backend::Event> event;
    Epoch epoch = 0;  ///< The last epoch that the event covers.
};

/// A driver's queue and its progress. It outlives the queue's handles for as long as memory refers to its work.
class QueueProgress {
public:
    QueueProgress(Health& health, DriverPtr<backend::CommandQueue> queue);

    /// Only for the holder of a queue handle.
    [[nodiscard]] backend::CommandQueue& queue() const noexcept { return *queue_; }

    /// The epoch of every command that was enqueued before this call, or a later one.
    [[nodiscard]] Epoch now() const noexcept { return current_.load(); }

    /// Whether the epoch is known to be over, without asking the driver.
    [[nodiscard]] bool passed(Epoch epoch) const noexcept { return epoch <= completed_.load(); }

    void note_completed(Epoch epoch) noexcept;

    /// Records a marker, which ends the current epoch.
    Marker mark();

    /// A marker at or after the end of the epoch. Its event is null if the epoch has passed.
    Marker marker_after(Epoch epoch);

    /// Whether the epoch is over, asking the driver if need be.
    bool poll(Epoch epoch);

    /// If it throws, the queue has stopped all the same.
    void wait(Epoch epoch);

    /// Only for the holder of a queue handle.
    void finish();

    /// Says that no more commands will come.
    void close() noexcept;

    /// Destroys the driver's queue if it is closed and has run dry, and says whether it did.
    bool retire();

private:
    Epoch end_epoch() noexcept;
    Marker mark_locked();
    void let_run_out() noexcept;

    Health& health_;
    DriverPtr<backend::CommandQueue> queue_;
    std::atomic<Epoch> current_;
    std::atomic<Epoch> completed_ = 0;
    std::atomic<Epoch> last_ = 0;  // 0 until the queue is closed.
    std::mutex mutex_;
    std::deque<Marker> recent_;
};

}  // namespace yoke::detail
