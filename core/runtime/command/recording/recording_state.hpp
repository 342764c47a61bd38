// What is behind a Recording handle.
#pragma once

#include "runtime/command/recording/ready_commands.hpp"
#include "runtime/command/recording/variants.hpp"

#include <yoke/recording.hpp>

namespace yoke::detail {

/// Any thread may replay it.
class RecordingState {
public:
    /// Prepares the commands with the help of a queue, on which it puts nothing.
    RecordingState(QueueState& queue, SavedCommands commands);

    void replay(QueueState& queue, std::span<const Recording::Replacement> replacements);

    [[nodiscard]] std::string to_graphviz() const;

private:
    std::shared_ptr<ContextState> context_;
    ReadyCommands commands_;
    Ordering ordering_;
    Variants variants_;
};

}  // namespace yoke::detail
