// Making queues and ordering their work. Launches and copies have files of their own.
#include <yoke/queue.hpp>

#include "runtime/event_state.hpp"
#include "runtime/queue_state.hpp"
#include "support/access.hpp"

namespace yoke::inline v1 {

using namespace detail;

namespace {

DriverPtr<backend::CommandQueue> create_queue(ContextState& context, bool profiling) {
    return own(context.health().guard([&] { return context.driver().create_queue(profiling); }));
}

}  // namespace

CommandQueue::CommandQueue(const Context& context, const QueueOptions& options)
    : state_{std::make_shared<QueueState>(
          Access::shared(context), create_queue(Access::state(context), options.profiling), options.profiling)} {}

Context CommandQueue::context() const noexcept {
    return Access::make<Context>(state_->context());
}

Event CommandQueue::marker() const {
    state_->require_not_recording("a marker");
    return Access::make<Event>(std::make_shared<EventState>(
        EventState{state_->context(), state_->timeline(), state_->timeline()->mark(), state_->profiling()}));
}

void CommandQueue::wait_for(const Event& event) const {
    state_->require_not_recording("a wait for an event");
    const EventState& awaited = Access::state(event);
    if (awaited.context != state_->context()) {
        event.wait();
        return;
    }
    state_->context()->health().guard([&] { state_->timeline()->queue().wait_for(*awaited.marker.event); });
}

void CommandQueue::flush() const {
    state_->context()->health().guard([&] { state_->timeline()->queue().flush(); });
}

void CommandQueue::finish(Wait how) const {
    state_->require_not_recording("a call that waits for the queue");
    if (how == Wait::sleep) {
        marker().wait(how);
    } else {
        state_->timeline()->finish();
    }
    state_->context()->collect();
}

TuningQueue::TuningQueue(const Context& context) : CommandQueue{context, {.profiling = true}} {}

void TuningQueue::start() const {
    Access::state<CommandQueue>(*this).start_measuring();
}

double TuningQueue::stop() const {
    return Access::state<CommandQueue>(*this).stop_measuring();
}

}  // namespace yoke::inline v1
