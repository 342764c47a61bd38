// Things that queued work can use, and so must outlive it.
#pragma once

#include "runtime/context/queue_progress.hpp"

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

namespace yoke::detail {

/// A block of memory, a program or the like. It remembers its last use by each queue, so that it is not freed, or
/// handed from the pool to a new owner on another queue, while the device may still need it.
class Resource {
public:
    struct Use {
        std::shared_ptr<QueueProgress> progress;
        Epoch last = 0;
        Epoch inherited = 0;   // The last use by an earlier owner.
        bool ordered = false;  // Whether this queue has waited for the earlier owner's work on the others.
    };

    /// A copy of the uses at one moment, which can outlive the resource.
    struct Uses {
        std::vector<Use> each;

        /// Whether all have ended, asking the driver if need be.
        [[nodiscard]] bool poll() const;
    };

    Resource();
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;
    virtual ~Resource() = default;

    /// Call before enqueueing a use. It orders the queue after any work that an earlier owner left on other queues.
    void prepare_use(const std::shared_ptr<QueueProgress>& progress) {
        if (inherited_.load(std::memory_order_acquire)) order_after_earlier_owners(progress);
    }

    /// Call after enqueueing a use. It allocates only for a fifth queue with work pending.
    void record_use(const std::shared_ptr<QueueProgress>& progress) {
        if (latest_.load(std::memory_order_acquire) != progress->now()) record_new_use(progress);
    }

    /// Whether any queue has used it since it last changed its owner.
    [[nodiscard]] bool used_by_owner() const noexcept { return latest_.load(std::memory_order_acquire) != 0; }

    /// Makes all uses so far an earlier owner's.
    void change_owner() noexcept;

    /// How many queues are not known to be done with it. Does not ask the driver.
    [[nodiscard]] std::size_t pending_queues() const noexcept;

    [[nodiscard]] Uses uses() const;

    /// Waits for all work on it.
    void wait() const;

    /// Waits for the work that earlier owners left.
    void wait_for_earlier_owners() const;

    /// What must outlive it, such as the allocation behind adopted memory. Often null.
    std::shared_ptr<void> keeper;

private:
    void order_after_earlier_owners(const std::shared_ptr<QueueProgress>& progress);
    void record_new_use(const std::shared_ptr<QueueProgress>& progress);
    Use& use_by(const std::shared_ptr<QueueProgress>& progress);

    mutable std::mutex mutex_;
    std::vector<Use> uses_;
    std::atomic<Epoch> latest_ = 0;  // An epoch that is in `uses_`, so that further launches in it take no lock.
    std::atomic<bool> inherited_ = false;
};

}  // namespace yoke::detail
