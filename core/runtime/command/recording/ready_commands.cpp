#include "runtime/command/recording/ready_commands.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "runtime/memory/guard.hpp"
#include "runtime/program/early_form.hpp"

#include <unordered_map>
#include <unordered_set>

namespace yoke::detail {
namespace {

// PoCL keeps a program's kernels in a list, which it searches to release one. Later launches set their arguments anew.
constexpr std::size_t most_kernels_with_arguments = 4096;

std::int64_t product(const std::array<std::size_t, 3>& sizes) noexcept {
    return to_int64(sizes[0] * sizes[1] * sizes[2]);
}

/// A kernel that has started early holds its place on the device while it waits, so it gains only if two such fit.
bool is_small_launch(const Command& command, const DeviceInfo& device) noexcept {
    constexpr std::int64_t least_group = 256;
    constexpr std::int64_t items_for_each_unit = 1024;
    const auto* const launch = std::get_if<action::Launch>(&command.action);
    if (launch == nullptr) return false;
    const std::int64_t group = std::max(product(launch->launch.local), least_group);
    return product(launch->launch.groups) <= items_for_each_unit * device.compute_units / group;
}

backend::Kernel* fitting_early_form(const action::Launch& launch) {
    backend::Kernel* const form = early_form_of(*launch.kernel);
    return form != nullptr && product(launch.launch.local) <= form->limits().work_group_size ? form : nullptr;
}

}  // namespace

ReadyCommands::ReadyCommands(std::shared_ptr<ContextState> context, SavedCommands saved)
    : context_{std::move(context)}, saved_{std::move(saved)} {
    std::unordered_map<const Resource*, std::size_t> place_in_uses;
    std::unordered_set<const void*> loaded{nullptr};
    commands_.reserve(saved_.size());
    for (const SavedCommand& command : saved_) {
        commands_.push_back(command.command());
        if (loaded.insert(command.code().get()).second) code_->loaded.push_back(command.code());
        for (const MemoryUse& use : command.uses()) {
            const auto [place, is_new] = place_in_uses.try_emplace(use.resource, uses_.size());
            if (is_new) uses_.push_back(use);
            if (use.effect == Effect::writes) uses_[place->second].effect = Effect::writes;
        }
    }
}

void ReadyCommands::prepare(const Ordering& ordering, backend::CommandQueue& queue) {
    context_->health().call_driver([&] { preset_arguments(); });
    // A graph cannot stop for the checks of guard mode, or for the markers of a trace.
    if (commands_.empty() || context_->settings().guard_mode || context_->tracks() != nullptr) return;

    std::vector<backend::GraphNode> nodes;
    nodes.reserve(commands_.size());
    for (const Command& command : commands_) {
        const std::vector<std::size_t>& after = ordering.predecessors(nodes.size());
        nodes.push_back({[&command](backend::CommandQueue& on) { enqueue(command, on); }, after,
                         after.size() == 1 && start_early(nodes.size(), after.front())});
    }
    code_->graph = own(context_->health().call_driver([&] { return queue.make_graph(nodes); }));
}

void ReadyCommands::preset_arguments() {
    for (Command& command : commands_) {
        auto* const launch = std::get_if<action::Launch>(&command.action);
        if (launch == nullptr || code_->with_arguments.size() == most_kernels_with_arguments) continue;
        if (DriverPtr<backend::Kernel> preset = own(launch->driver->with_arguments(launch->launch))) {
            launch->driver = code_->with_arguments.emplace_back(std::move(preset)).get();
            launch->launch.arguments = {};
        }
    }
}

/// Gives both commands their kernels' early forms, if both have one and would gain by it.
bool ReadyCommands::start_early(std::size_t command, std::size_t predecessor) {
    const DeviceInfo& device = context_->info();
    if (!is_small_launch(commands_[command], device) || !is_small_launch(commands_[predecessor], device)) return false;
    auto& first = std::get<action::Launch>(commands_[predecessor].action);
    auto& second = std::get<action::Launch>(commands_[command].action);
    backend::Kernel* const first_form = fitting_early_form(first);
    backend::Kernel* const second_form = first_form != nullptr ? fitting_early_form(second) : nullptr;
    if (second_form == nullptr) return false;
    first.driver = first_form;
    second.driver = second_form;
    return true;
}

void ReadyCommands::submit(QueueState& queue) const {
    for (const MemoryUse& use : uses_) {
        if (use.buffer != nullptr && Access::state(*use.buffer).host_turns() != 0)
            fail("the recording uses shared memory whose host access is open");
    }
    queue.submit({action::Replay{commands_.data(), commands_.size(), code_->graph.get(), Guard::of(*context_)}, uses_,
                  code_.get()});
}

}  // namespace yoke::detail
