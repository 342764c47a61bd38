// What is behind a Recording handle.
#pragma once

#include "runtime/command/command.hpp"
#include "runtime/command/queue_state.hpp"
#include "runtime/program/program_state.hpp"

#include <deque>
#include <memory>
#include <memory_resource>
#include <unordered_map>
#include <vector>

namespace yoke::detail {

/// One thread adds the commands and then calls `seal`. After that it never changes, and any thread may replay it.
class RecordingState {
public:
    explicit RecordingState(std::shared_ptr<ContextState> context) : context_{std::move(context)} {}
    ~RecordingState() { context_->graveyard().bury(std::move(code_)); }
    RecordingState(const RecordingState&) = delete;
    RecordingState& operator=(const RecordingState&) = delete;

    /// Keeps a copy of the command, and of all that it points to.
    void add(Command command);

    /// Lets the backend turn the commands into a graph, if it has those.
    void seal(backend::CommandQueue& queue);

    void replay(QueueState& queue) const;

private:
    /// The driver's objects, which must outlive the queued replays. The graveyard may come to own it, so it holds no
    /// handle.
    struct Code : Resource {
        std::vector<std::shared_ptr<LoadedKernel>> kernels;
        std::vector<DriverPtr<backend::Kernel>> with_arguments;
        DriverPtr<backend::Graph> graph;
    };

    template <typename T>
    std::span<T> save(std::span<const T> values);
    void keep(MemoryUse& use);
    void keep(action::Launch& launch);
    [[nodiscard]] Command as_one_command() const;

    std::shared_ptr<ContextState> context_;
    std::unique_ptr<Code> code_ = std::make_unique<Code>();
    std::vector<Command> commands_;

    // What the commands point to. None of these moves what it holds.
    std::pmr::monotonic_buffer_resource saved_values_;
    std::deque<Buffer> buffers_;
    std::deque<Texture> textures_;
    std::unordered_map<const LoadedKernel*, Kernel> kernels_;

    std::vector<MemoryUse> uses_;  // Those of all the commands together, with each buffer or texture once.
    std::unordered_map<const Resource*, std::size_t> place_in_uses_;
};

}  // namespace yoke::detail
