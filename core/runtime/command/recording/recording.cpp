#include <yoke/recording.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "runtime/command/recording/recorder.hpp"
#include "runtime/command/recording/recording_state.hpp"

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

Recording record(const CommandQueue& queue, const std::function<void()>& work, const RecordingOptions& options) {
    if (!work) fail("a recording needs a function to call, but got an empty one");
    OpenRecording open{queue, options};
    work();
    return open.close();
}

}  // namespace

OpenRecording::OpenRecording(const CommandQueue& queue, const RecordingOptions& options) : queue_{queue} {
    ContextState& context = *Access::state(queue_).context();
    context.collect_dead();
    recorder_ = std::make_shared<Recorder>(options, context.settings().guard_mode);
    Access::state(queue_).start_recording(recorder_);
}

OpenRecording::~OpenRecording() {
    if (recorder_) Access::state(queue_).stop_recording(recorder_);
}

Recording OpenRecording::close() {
    QueueState& queue = Access::state(queue_);
    if (!recorder_) fail("the recording is closed already");
    if (queue.recorder() != recorder_.get()) fail("a recording must be closed by the thread that opened it");
    SavedCommands commands = recorder_->finish();
    queue.stop_recording(recorder_);
    return Access::make<Recording>(std::make_shared<RecordingState>(queue, std::move(commands)));
}

Recording::Recording(const CommandQueue& queue, const std::function<void()>& work, const RecordingOptions& options)
    : Recording{record(queue, work, options)} {}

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
