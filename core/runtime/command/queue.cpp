// Making queues and ordering their work. Launches and copies have files of their own.
#include <yoke/queue.hpp>

#include "base/access.hpp"
#include "runtime/command/queue_state.hpp"
#include "runtime/context/event_state.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "runtime/trace/tracks.hpp"

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

std::shared_ptr<QueueState> open_queue(const std::shared_ptr<ContextState>& context, const QueueOptions& options) {
    Tracks* const tracks = context->tracks();
    const bool timed = options.profiling || tracks != nullptr;
    auto queue = own(context->health().call_driver([&] { return context->driver().create_queue(timed); }));
    return std::make_shared<QueueState>(context, std::move(queue), options.profiling,
                                        tracks != nullptr ? tracks->open(options.name) : nullptr);
}

}  // namespace

CommandQueue::CommandQueue(const Context& context, const QueueOptions& options)
    : state_{open_queue(Access::shared(context), options)} {}

Context CommandQueue::context() const noexcept {
    return Access::make<Context>(state_->context());
}

Event CommandQueue::marker() const {
    state_->require_not_recording("a marker");
    return Access::make<Event>(std::make_shared<EventState>(
        EventState{state_->context(), state_->progress(), state_->progress()->mark(), state_->profiling()}));
}

void CommandQueue::wait_for(const Event& event) const {
    state_->require_not_recording("a wait for an event");
    const EventState& awaited = Access::state(event);
    if (awaited.context != state_->context()) {
        state_->context()->health().require();
        event.wait();
        return;
    }
    state_->context()->health().call_driver([&] { state_->progress()->queue().wait_for(*awaited.marker.event); });
}

void CommandQueue::wait_for_work_on(const Buffer& buffer) const {
    state_->require_not_recording("a wait for other queues");
    if (buffer.context() != context()) fail("the buffer belongs to another context than the queue");
    state_->context()->health().call_driver([&] { Access::state(buffer).hold_back(*state_->progress()); });
}

void CommandQueue::flush() const {
    state_->context()->health().call_driver([&] { state_->progress()->queue().flush(); });
}

void CommandQueue::finish(Wait how) const {
    state_->require_not_recording("a call that waits for the queue");
    if (how == Wait::sleep) {
        marker().wait(how);
    } else {
        state_->progress()->finish();
    }
    state_->context()->collect();
}

}  // namespace v2
}  // namespace yoke
