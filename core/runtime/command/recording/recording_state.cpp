#include "runtime/command/recording/recording_state.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "runtime/command/recording/recorder.hpp"

namespace yoke::detail {
namespace {

std::string label_of(std::size_t number, const Command& command) {
    const Activity activity = activity_of(command);
    std::string label = fmt::format("{}: {}", number, graphviz_escaped(activity.name));
    for (const Activity::Fact& fact : activity.facts)
        std::visit([&](const auto& value) { label += fmt::format("\\n{}: {}", fact.first, value); }, fact.second);
    return label;
}

}  // namespace

RecordingState::RecordingState(QueueState& queue, SavedCommands commands)
    : context_{queue.context()}, commands_{context_, std::move(commands)} {
    for (const SavedCommand& command : commands_.saved())
        add_to(ordering_, command, [&](std::size_t use) { return command.range(use); });
    commands_.prepare(ordering_, queue.progress()->queue());
}

void RecordingState::replay(QueueState& queue, std::span<const Recording::Replacement> replacements) {
    if (queue.context() != context_) fail("the recording belongs to another context than the queue");
    const std::vector<Redirection> redirections = checked_redirections(replacements, *context_);
    if (Recorder* const outer = queue.recorder()) return outer->add(redirected(commands_.saved(), redirections));

    const auto variant = redirections.empty() ? nullptr : variants_.get(commands_, ordering_, redirections, queue);
    (variant ? *variant : commands_).submit(queue);
}

std::string RecordingState::to_graphviz() const {
    std::string text = "digraph {\n    node [shape=box];\n";
    for (std::size_t number = 0; number != ordering_.size(); ++number) {
        const SavedCommand& command = commands_.saved()[number];
        text += fmt::format("    command{} [{}label=\"{}\"];\n", number, command.is_barrier() ? "style=bold, " : "",
                            label_of(number, command.command()));
        for (const std::size_t earlier : ordering_.predecessors(number))
            text += fmt::format("    command{} -> command{};\n", earlier, number);
    }
    return text + "}\n";
}

}  // namespace yoke::detail
