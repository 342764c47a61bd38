#include <yoke/recording.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "runtime/command/recording/recorder.hpp"
#include "runtime/command/recording/recording_state.hpp"

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

std::shared_ptr<RecordingState> record(const CommandQueue& handle, const std::function<void()>& work,
                                       const RecordingOptions& options) {
    if (!work) fail("a recording needs a function to call, but got an empty one");
    // `work` is free to drop or reassign the caller's handle.
    const std::shared_ptr<QueueState> queue = Access::shared(handle);
    queue->context()->collect_dead();
    Recorder recorder{options, queue->context()->settings().guard_mode};
    queue->record(recorder, work);
    return std::make_shared<RecordingState>(*queue, recorder.finish());
}

}  // namespace

Recording::Recording(const CommandQueue& queue, const std::function<void()>& work, const RecordingOptions& options)
    : state_{record(queue, work, options)} {}

void Recording::replay(const CommandQueue& queue) const {
    state_->replay(Access::state(queue), {});
}

void Recording::replay(const CommandQueue& queue, const std::vector<Replacement>& replacements) const {
    state_->replay(Access::state(queue), replacements);
}

std::string Recording::to_graphviz() const {
    return state_->to_graphviz();
}

}  // namespace v2
}  // namespace yoke
