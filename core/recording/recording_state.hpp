// What is behind a Recording handle.
#pragma once

#include "backend/queue.hpp"
#include "runtime/context_state.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/resource.hpp"

#include <yoke/launch.hpp>
#include <yoke/program.hpp>

#include <memory>
#include <span>
#include <unordered_set>
#include <vector>

namespace yoke {
inline namespace v2 {
namespace detail {

/// One thread adds the commands and then calls `seal`. After that it never changes, and any thread may replay it.
class RecordingState {
public:
    explicit RecordingState(std::shared_ptr<ContextState> context) : context_{std::move(context)} {}
    ~RecordingState() { context_->graveyard().bury(std::move(work_)); }
    RecordingState(const RecordingState&) = delete;
    RecordingState& operator=(const RecordingState&) = delete;

    /// `command` holds no handle. The backend objects that it points to are those of the handles in `arguments`.
    void add(backend::Commands command, std::span<const Argument> arguments);

    /// `launch` has been checked, and packed from `arguments`.
    void add_launch(const Kernel& kernel, const backend::Launch& launch, std::span<const Argument> arguments);

    void seal(backend::CommandQueue& queue);

    void replay(QueueState& queue) const;

private:
    /// What must outlive the queued replays. The context may come to own it, so it holds no handle.
    struct Work : Resource {
        std::unordered_set<std::shared_ptr<LoadedKernel>> kernels;
        std::vector<backend::Commands> commands;
        DriverPtr<backend::Graph> graph;

        void enqueue_each(backend::CommandQueue& queue) const;
    };

    void keep(const Buffer& buffer);
    void keep(const Texture& texture);
    bool note_use(Resource* resource);

    std::shared_ptr<ContextState> context_;
    std::unique_ptr<Work> work_ = std::make_unique<Work>();
    std::vector<Buffer> buffers_;
    std::vector<Texture> textures_;
    std::vector<Resource*> used_{work_.get()};
    std::unordered_set<const Resource*> seen_;
};

/// As `QueueState::submit`, for a command that can be recorded. `handles` are those behind `used`.
template <typename Command, typename Describe>
void submit_or_record(QueueState& queue, std::span<const Argument> handles, std::span<Resource* const> used,
                      const Command& command, const Describe& describe) {
    if (RecordingState* recording = queue.recording()) return recording->add(command, handles);
    queue.submit(used, command, describe);
}

}  // namespace detail
}  // namespace v2
}  // namespace yoke
