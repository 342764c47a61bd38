// What is behind a CommandQueue handle.
#pragma once

#include "runtime/context_state.hpp"
#include "runtime/resource.hpp"
#include "runtime/timeline.hpp"

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

namespace yoke::inline v1::detail {

class QueueState {
public:
    QueueState(std::shared_ptr<ContextState> context, DriverPtr<backend::CommandQueue> queue, bool profiling);
    ~QueueState();
    QueueState(const QueueState&) = delete;
    QueueState& operator=(const QueueState&) = delete;

    [[nodiscard]] const std::shared_ptr<ContextState>& context() const noexcept { return context_; }
    [[nodiscard]] const std::shared_ptr<Timeline>& timeline() const noexcept { return timeline_; }
    [[nodiscard]] bool profiling() const noexcept { return profiling_; }

    /// The one way onto the driver's queue: `enqueue(backend::CommandQueue&)` puts one command there, which uses
    /// `used`.
    template <typename Enqueue>
    void submit(std::span<Resource* const> used, const Enqueue& enqueue) {
        context_->health().guard([&] {
            for (Resource* resource : used) resource->prepare_use(timeline_);
            try {
                if (measuring_.load(std::memory_order_relaxed)) {
                    enqueue_timed(std::cref(enqueue));
                } else {
                    enqueue(timeline_->queue());
                }
            } catch (...) {
                // Part of the command may be on the queue.
                record_use(used);
                throw;
            }
            record_use(used);
        });
    }

    void start_measuring();
    double stop_measuring();

private:
    using Interval = std::pair<DriverPtr<backend::Event>, DriverPtr<backend::Event>>;

    void enqueue_timed(const std::function<void(backend::CommandQueue&)>& enqueue);

    void record_use(std::span<Resource* const> used) {
        for (Resource* resource : used) resource->record_use(timeline_);
    }

    std::shared_ptr<ContextState> context_;
    std::shared_ptr<Timeline> timeline_;
    bool profiling_;
    std::atomic<bool> measuring_ = false;
    std::mutex intervals_mutex_;
    std::vector<Interval> intervals_;
};

}  // namespace yoke::inline v1::detail
