// Things that queued work can use, and so must outlive it.
#pragma once

#include "runtime/timeline.hpp"

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

namespace yoke::inline v1::detail {

/// Remembers its last use by each queue.
class Resource {
public:
    Resource();
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;
    virtual ~Resource() = default;

    /// Call before enqueueing a use. It orders the queue after any work that an earlier owner left on other queues.
    void prepare_use(const std::shared_ptr<Timeline>& timeline) {
        if (inherited_.load(std::memory_order_acquire)) order_after_earlier_owners(timeline);
    }

    /// Call after enqueueing a use. It allocates only for a fifth queue with work pending.
    void record_use(const std::shared_ptr<Timeline>& timeline);

    /// Makes all uses so far an earlier owner's.
    void change_owner() noexcept;

    /// How many queues are not known to be done with it. Does not ask the driver.
    [[nodiscard]] std::size_t pending_queues() const noexcept;

    /// Whether all work on it has ended, asking the driver if need be.
    [[nodiscard]] bool poll() const;

    /// Waits for all work on it.
    void wait() const;

    /// Waits for the work that earlier owners left.
    void wait_for_earlier_owners() const;

private:
    struct Use {
        std::shared_ptr<Timeline> timeline;
        Epoch last = 0;
        Epoch inherited = 0;   // The last use by an earlier owner.
        bool ordered = false;  // Whether this queue has waited for the earlier owner's work on the others.
    };

    void order_after_earlier_owners(const std::shared_ptr<Timeline>& timeline);
    Use& use_by(const std::shared_ptr<Timeline>& timeline);
    [[nodiscard]] std::vector<Use> snapshot() const;

    mutable std::mutex mutex_;
    std::vector<Use> uses_;
    std::atomic<bool> inherited_ = false;
};

/// Holds resources whose handles have died until their work has ended.
/// Freeing can stall on any running kernel, so it happens in calls that may wait anyway, never in a destructor.
class Graveyard {
public:
    void bury(std::unique_ptr<Resource> resource) noexcept;

    /// Destroys those whose work has ended.
    void collect();

    /// Waits for, and destroys, all of them.
    void clear();

private:
    std::vector<std::unique_ptr<Resource>> take_all();

    std::mutex mutex_;
    std::vector<std::unique_ptr<Resource>> buried_;
};

}  // namespace yoke::inline v1::detail
