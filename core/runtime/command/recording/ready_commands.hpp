// A recording's commands, on one set of arrays, in the form that a queue takes as a single command.
#pragma once

#include "runtime/command/queue_state.hpp"
#include "runtime/command/recording/saved_command.hpp"

#include <memory>
#include <vector>

namespace yoke::detail {

/// Once it is made and prepared it never changes, and any thread may submit it.
class ReadyCommands {
public:
    ReadyCommands(std::shared_ptr<ContextState> context, SavedCommands saved);
    ~ReadyCommands() { context_->graveyard().bury(std::move(code_)); }
    ReadyCommands(const ReadyCommands&) = delete;
    ReadyCommands& operator=(const ReadyCommands&) = delete;

    [[nodiscard]] const SavedCommands& saved() const noexcept { return saved_; }

    /// Does once what would cost each replay time: it sets the kernels' arguments, or has the backend make a graph.
    void prepare(const Ordering& ordering, backend::CommandQueue& queue);

    /// Throws InvalidArgument if the host has access to one of the arrays.
    void submit(QueueState& queue) const;

private:
    /// The driver's objects, which must outlive the queued replays. The graveyard may come to own it, so it holds no
    /// handle.
    struct Code : Resource {
        std::vector<std::shared_ptr<void>> loaded;
        std::vector<DriverPtr<backend::Kernel>> with_arguments;
        DriverPtr<backend::Graph> graph;
    };

    void preset_arguments();
    [[nodiscard]] bool start_early(std::size_t command, std::size_t predecessor);

    std::shared_ptr<ContextState> context_;
    SavedCommands saved_;
    std::vector<Command> commands_;  // Those saved, perhaps with other forms of their kernels.
    std::vector<MemoryUse> uses_;    // Those of all the commands together, with each buffer or texture once.
    std::unique_ptr<Code> code_ = std::make_unique<Code>();
};

}  // namespace yoke::detail
