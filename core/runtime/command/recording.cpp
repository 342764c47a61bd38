#include <yoke/recording.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "runtime/command/queue_state.hpp"
#include "runtime/command/recording_state.hpp"

namespace yoke {
inline namespace v2 {

using namespace detail;

Recording::Recording(const CommandQueue& queue, const std::function<void()>& work)
    : state_{std::make_shared<RecordingState>(Access::state(queue).context())} {
    if (!work) fail("a recording needs a function to call, but got an empty one");
    // `work` is free to drop or reassign the caller's handle.
    const std::shared_ptr<QueueState> recorded = Access::shared(queue);
    recorded->context()->collect_dead();
    recorded->record(*state_, work);
    state_->seal(recorded->progress()->queue());
}

void Recording::replay(const CommandQueue& queue) const {
    state_->replay(Access::state(queue));
}

}  // namespace v2
}  // namespace yoke
