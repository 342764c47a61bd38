#include <yoke/tuning_queue.hpp>

#include "base/access.hpp"
#include "runtime/command/queue_state.hpp"

namespace yoke {
inline namespace v2 {

using namespace detail;

TuningQueue::TuningQueue(const Context& context) : CommandQueue{context, {.profiling = true, .name = "tuning"}} {}

void TuningQueue::start() const {
    QueueState& queue = Access::state<CommandQueue>(*this);
    queue.require_not_recording("the start of a measurement");
    queue.context()->health().require();
    queue.timer().start();
}

double TuningQueue::stop() const {
    QueueState& queue = Access::state<CommandQueue>(*this);
    queue.require_not_recording("the end of a measurement");
    queue.context()->health().require();
    return queue.timer().stop(*queue.progress(), queue.context()->health());
}

}  // namespace v2
}  // namespace yoke
