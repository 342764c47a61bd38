#include "runtime/command/queue_state.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "runtime/command/guarded.hpp"
#include "runtime/command/recording/recorder.hpp"
#include "runtime/context/live_contexts.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "runtime/memory/guard.hpp"
#include "runtime/trace/tracks.hpp"

namespace yoke::detail {
namespace {

struct Diversion {
    const QueueState* queue = nullptr;
    std::weak_ptr<Recorder> recorder;
};

thread_local Diversion diversion;

}  // namespace

QueueState::QueueState(std::shared_ptr<ContextState> context, DriverPtr<backend::CommandQueue> queue, bool profiling,
                       std::shared_ptr<Track> track)
    : context_{std::move(context)},
      progress_{context_->follow_queue(std::move(queue))},
      profiling_{profiling},
      track_{std::move(track)} {}

QueueState::~QueueState() {
    if (may_clean_up()) progress_->close();
}

void QueueState::start_recording(const std::shared_ptr<Recorder>& recorder) {
    if (!diversion.recorder.expired()) fail("recordings cannot be nested, and this thread is already making one");
    diversion = {this, recorder};
    ++recording_threads_;
}

void QueueState::stop_recording(std::shared_ptr<Recorder>& recorder) noexcept {
    recorder.reset();
    --recording_threads_;
}

Recorder* QueueState::recorder() const noexcept {
    if (recording_threads_.load(std::memory_order_relaxed) == 0) return nullptr;
    return diversion.queue == this ? diversion.recorder.lock().get() : nullptr;
}

Buffer QueueState::lasting_zeros(std::size_t bytes, const std::function<void(const Buffer&)>& zero) {
    const auto zeroed = [&](const Buffer& buffer) {
        zero(buffer);
        return buffer;
    };
    if (recorder() != nullptr)
        return zeroed(Access::make<Buffer>(std::make_shared<BufferState>(context_, bytes, Memory::device)));
    const std::scoped_lock lock{zeros_mutex_};
    if (!zeros_) {
        // In the pool's figures it would look like a leak.
        DriverPtr<backend::Buffer> memory;
        make_with_room(*context_, [&] {
            memory =
                own(context_->health().call_driver([&] { return context_->driver().allocate(Memory::device, bytes); }));
        });
        // With an owner it goes to the graveyard, so dropping the queue does not wait.
        const auto owner = std::make_shared<char>();
        zeros_ = zeroed(unpooled_buffer(context_, std::move(memory), bytes, Memory::device, owner));
    }
    return *zeros_;
}

void QueueState::submit(const Command& command) {
    if (Recorder* const open = recorder()) return open->add(command);
    if (Guard* const guard = Guard::of(*context_)) [[unlikely]]
        return run_guarded(*guard, command, progress_->queue(), [&] { run(command); });
    run(command);
}

void QueueState::run(const Command& command) {
    const auto tell_resources = [&](void (Resource::*news)(const std::shared_ptr<QueueProgress>&)) {
        if (command.code != nullptr) (command.code->*news)(progress_);
        for (const MemoryUse& use : command.uses) {
            if (use.resource != nullptr) (use.resource->*news)(progress_);
        }
    };
    context_->health().call_driver([&] {
        tell_resources(&Resource::prepare_use);
        try {
            if (!timer_.running()) ++untimed_commands_of_this_thread;
            if (track_ || timer_.running()) {
                enqueue_timed(command);
            } else {
                enqueue(command, progress_->queue());
            }
        } catch (...) {
            // Part of the command may be on the queue.
            tell_resources(&Resource::record_use);
            throw;
        }
        tell_resources(&Resource::record_use);
    });
}

void QueueState::enqueue_timed(const Command& command) {
    const auto measured = [this](const Command& what) -> backend::Commands {
        return [this, what](backend::CommandQueue& queue) {
            timer_.enqueue(queue, [&](backend::CommandQueue& timed) { enqueue(what, timed); });
        };
    };
    if (!track_) return measured(command)(progress_->queue());
    const auto* const replay = std::get_if<action::Replay>(&command.action);
    if (replay == nullptr) return track_->enqueue(progress_->queue(), {measured(command), activity_of(command)});

    std::vector<Track::Work> parts;
    parts.reserve(replay->count);
    for (const Command& part : std::span{replay->first, replay->count})
        parts.push_back({measured({action::Replay{&part, 1, nullptr, replay->guard}, {}}), activity_of(part)});
    track_->enqueue(progress_->queue(), std::move(parts), activity_of(command));
}

}  // namespace yoke::detail
