#include "runtime/command/recording/recorder.hpp"

#include "base/fail.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t max_commands = std::size_t{1} << 20U;

}  // namespace

void Recorder::add(const Command& command) {
    require_room(1);
    commands_.emplace_back(command, options_.trust_arguments);
    temporaries_.note_last_command();
}

void Recorder::add(const SavedCommands& commands) {
    require_room(commands.size());
    for (const SavedCommand& command : commands) {
        commands_.push_back(command);
        temporaries_.note_last_command();
    }
}

SavedCommands Recorder::finish() {
    temporaries_.sweep();
    return std::move(commands_);
}

void Recorder::require_room(std::size_t more) const {
    if (commands_.size() + more > max_commands) fail("a recording can hold at most {} commands", max_commands);
}

}  // namespace yoke::detail
