// What is behind a CommandQueue handle.
#pragma once

#include "backend/fail.hpp"
#include "runtime/command_timer.hpp"
#include "runtime/context_state.hpp"
#include "runtime/resource.hpp"
#include "runtime/timeline.hpp"
#include "trace/trace_file.hpp"

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

namespace yoke {
inline namespace v2 {
namespace detail {

class RecordingState;
class Track;

/// It tells the tuner that a candidate has put work on a queue other than the one that it was given.
inline thread_local std::size_t untimed_commands_of_this_thread = 0;

class QueueState {
public:
    /// With a `track`, the driver's queue has times whether or not the user asked for `profiling`.
    QueueState(std::shared_ptr<ContextState> context, DriverPtr<backend::CommandQueue> queue, bool profiling,
               std::shared_ptr<Track> track);
    ~QueueState();
    QueueState(const QueueState&) = delete;
    QueueState& operator=(const QueueState&) = delete;

    [[nodiscard]] const std::shared_ptr<ContextState>& context() const noexcept { return context_; }
    [[nodiscard]] const std::shared_ptr<Timeline>& timeline() const noexcept { return timeline_; }
    [[nodiscard]] bool profiling() const noexcept { return profiling_; }
    [[nodiscard]] CommandTimer& timer() noexcept { return timer_; }

    /// Whether native code has been given the driver's queue, and so may put work on it that Yoke does not see.
    [[nodiscard]] bool shared_natively() const noexcept { return shared_natively_; }
    void share_natively() noexcept { shared_natively_ = true; }

    /// The one way onto the driver's queue: `enqueue(backend::CommandQueue&)` puts one command there, which uses
    /// `used`. A command that can be recorded goes to `recording()` instead, if there is one.
    /// `describe()` gives the command's Activity, and is called only for a trace.
    template <typename Enqueue, typename Describe>
    void submit(std::span<Resource* const> used, const Enqueue& enqueue, const Describe& describe) {
        require_not_recording("a call into a vendor's library");
        context_->health().guard([&] {
            for (Resource* resource : used) resource->prepare_use(timeline_);
            try {
                if (!timer_.running()) ++untimed_commands_of_this_thread;
                if (track_ || timer_.running()) {
                    enqueue_timed(std::cref(enqueue), std::cref(describe));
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

    /// Calls `work`, during which this thread's commands go into `recording`. Other threads' run as usual.
    void record(RecordingState& recording, const std::function<void()>& work);

    /// Null unless the calling thread is recording this queue.
    [[nodiscard]] RecordingState* recording() const noexcept {
        return recording_threads_.load(std::memory_order_relaxed) != 0 ? this_threads_recording() : nullptr;
    }

    /// Throws InvalidArgument, saying that `what` cannot be recorded, if it would have to be.
    void require_not_recording(std::string_view what) const {
        if (recording() != nullptr) fail("{} cannot be recorded: do it before or after the recording", what);
    }

private:
    [[nodiscard]] RecordingState* this_threads_recording() const noexcept;
    void enqueue_timed(const backend::Commands& enqueue, const std::function<Activity()>& describe);

    void record_use(std::span<Resource* const> used) {
        for (Resource* resource : used) resource->record_use(timeline_);
    }

    std::shared_ptr<ContextState> context_;
    std::shared_ptr<Timeline> timeline_;
    bool profiling_;
    std::atomic<bool> shared_natively_ = false;
    std::atomic<int> recording_threads_ = 0;  // Spares an ordinary launch the thread-local lookup.
    std::shared_ptr<Track> track_;
    CommandTimer timer_;
};

}  // namespace detail
}  // namespace v2
}  // namespace yoke
