#include "runtime/command/recording_state.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "runtime/memory/guard.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t max_commands = std::size_t{1} << 20U;

}  // namespace

template <typename T>
std::span<T> RecordingState::save(std::span<const T> values) {
    auto* const saved = static_cast<T*>(saved_values_.allocate(values.size_bytes()));
    return {saved, std::uninitialized_copy(values.begin(), values.end(), saved)};
}

/// Points the use at the recording's own handle.
void RecordingState::keep(MemoryUse& use) {
    const auto [place, is_new] = place_in_uses_.try_emplace(use.resource, uses_.size());
    if (is_new) {
        if (use.buffer != nullptr) use.buffer = &buffers_.emplace_back(*use.buffer);
        if (use.texture != nullptr) use.texture = &textures_.emplace_back(*use.texture);
        uses_.push_back(use);
    }
    MemoryUse& overall = uses_[place->second];
    if (use.effect == Effect::writes) overall.effect = Effect::writes;
    use.buffer = overall.buffer;
    use.texture = overall.texture;
}

void RecordingState::keep(action::Launch& launch) {
    const std::shared_ptr<LoadedKernel>& loaded = Access::state(*launch.kernel).loaded;
    const auto [kernel, is_new] = kernels_.try_emplace(loaded.get(), *launch.kernel);
    if (is_new) code_->kernels.push_back(loaded);
    launch.kernel = &kernel->second;

    if (auto preset =
            own(context_->health().call_driver([&] { return launch.driver->with_arguments(launch.launch); }))) {
        launch.driver = code_->with_arguments.emplace_back(std::move(preset)).get();
        launch.launch.arguments = {};
        return;
    }
    const std::span<backend::Value> values = save(launch.launch.arguments);
    for (backend::Value& value : values) {
        if (value.kind == backend::Value::Kind::bytes)
            value.data = save(std::span{static_cast<const std::byte*>(value.data), value.size}).data();
    }
    launch.launch.arguments = values;
}

void RecordingState::add(Command command) {
    if (commands_.size() == max_commands) fail("a recording can hold at most {} commands", max_commands);
    if (auto* const launch = std::get_if<action::Launch>(&command.action)) keep(*launch);
    if (auto* const copy = std::get_if<action::Copy>(&command.action)) copy->repeats = save(copy->repeats);
    const std::span<MemoryUse> uses = save(command.uses);
    for (MemoryUse& use : uses) keep(use);
    command.uses = uses;
    commands_.push_back(command);
}

Command RecordingState::as_one_command() const {
    return {action::Replay{commands_.data(), commands_.size(), code_->graph.get(), Guard::of(*context_)}, uses_,
            code_.get()};
}

void RecordingState::seal(backend::CommandQueue& queue) {
    place_in_uses_ = {};
    // A graph cannot stop for the checks of guard mode.
    if (commands_.empty() || context_->settings().guard_mode) return;
    const auto capture = [this](backend::CommandQueue& capturing) { enqueue(as_one_command(), capturing); };
    code_->graph = own(context_->health().call_driver([&] { return queue.make_graph(capture); }));
}

void RecordingState::replay(QueueState& queue) const {
    if (queue.context() != context_) fail("the recording belongs to another context than the queue");
    queue.require_not_recording("a replay");
    for (const Buffer& buffer : buffers_) {
        if (Access::state(buffer).host_turns() != 0) fail("the recording uses shared memory whose host access is open");
    }
    queue.submit(as_one_command());
}

}  // namespace yoke::detail
