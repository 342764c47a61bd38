#include "runtime/queue_state.hpp"

#include "backend/fail.hpp"
#include "trace/tracks.hpp"

namespace yoke::inline v1::detail {
namespace {

struct Diversion {
    const QueueState* queue = nullptr;
    RecordingState* recording = nullptr;
};

thread_local Diversion diversion;

}  // namespace

QueueState::QueueState(std::shared_ptr<ContextState> context, DriverPtr<backend::CommandQueue> queue, bool profiling,
                       std::shared_ptr<Track> track)
    : context_{std::move(context)},
      timeline_{context_->open_timeline(std::move(queue))},
      profiling_{profiling},
      timed_{track != nullptr},
      track_{std::move(track)} {}

QueueState::~QueueState() {
    if (may_clean_up()) timeline_->close();
}

void QueueState::record(RecordingState& recording, const std::function<void()>& work) {
    context_->health().require();
    if (diversion.queue != nullptr) fail("recordings cannot be nested, and this thread is already making one");
    const auto end = [&] {
        --recording_threads_;
        diversion = {};
    };
    diversion = {this, &recording};
    ++recording_threads_;
    try {
        work();
    } catch (...) {
        end();
        throw;
    }
    end();
}

RecordingState* QueueState::this_threads_recording() const noexcept {
    return diversion.queue == this ? diversion.recording : nullptr;
}

void QueueState::enqueue_timed(const backend::Commands& enqueue, const std::function<Activity()>& describe) {
    const auto measured = [&](backend::CommandQueue& queue) {
        const std::scoped_lock lock{intervals_mutex_};
        if (!measuring_) return enqueue(queue);
        DriverPtr<backend::Event> before = own(queue.marker());
        enqueue(queue);
        intervals_.emplace_back(std::move(before), own(queue.marker()));
    };
    if (track_) {
        track_->enqueue(timeline_->queue(), measured, describe());
    } else {
        measured(timeline_->queue());
    }
}

void QueueState::start_measuring() {
    require_not_recording("the start of a measurement");
    context_->health().require();
    const std::scoped_lock lock{intervals_mutex_};
    intervals_.clear();
    measuring_ = true;
    timed_ = true;
}

double QueueState::stop_measuring() {
    require_not_recording("the end of a measurement");
    context_->health().require();
    std::unique_lock lock{intervals_mutex_};
    if (!std::exchange(measuring_, false)) fail("a tuning queue was stopped without being started");
    timed_ = track_ != nullptr;
    const std::vector<Interval> intervals = std::exchange(intervals_, {});
    lock.unlock();

    timeline_->finish();
    return context_->health().guard([&] {
        double seconds = 0;
        for (const auto& [before, after] : intervals) seconds += after->seconds_since(*before);
        return seconds;
    });
}

}  // namespace yoke::inline v1::detail
