#include "runtime/queue_state.hpp"

#include "backend/fail.hpp"
#include "trace/tracks.hpp"

namespace yoke {
inline namespace v2 {
namespace detail {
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
    const auto measured = [&](backend::CommandQueue& queue) { timer_.enqueue(queue, enqueue); };
    if (track_) {
        track_->enqueue(timeline_->queue(), measured, describe());
    } else {
        measured(timeline_->queue());
    }
}

}  // namespace detail
}  // namespace v2
}  // namespace yoke
