#include "recording/recording_state.hpp"

#include "backend/fail.hpp"
#include "guard/guard.hpp"
#include "memory/buffer_state.hpp"
#include "program/program_state.hpp"
#include "support/access.hpp"
#include "texture/texture_state.hpp"

namespace yoke {
inline namespace v2 {
namespace detail {
namespace {

constexpr std::size_t max_commands = std::size_t{1} << 20U;

/// A launch with its own copy of the arguments that are passed by value.
class SavedLaunch {
public:
    explicit SavedLaunch(const backend::Launch& original)
        : values_{original.arguments.begin(), original.arguments.end()},
          launch_{original.groups, original.local, values_} {
        for (backend::Value& value : values_) {
            if (value.kind != backend::Value::Kind::bytes) continue;
            const auto* first = static_cast<const std::byte*>(value.data);
            value.data = scalars_.emplace_back(first, first + value.size).data();
        }
    }
    SavedLaunch(const SavedLaunch&) = delete;
    SavedLaunch& operator=(const SavedLaunch&) = delete;

    [[nodiscard]] const backend::Launch& launch() const noexcept { return launch_; }

private:
    std::vector<std::vector<std::byte>> scalars_;
    std::vector<backend::Value> values_;
    backend::Launch launch_;
};

backend::Commands launch_command(backend::Kernel& kernel, const backend::Launch& launch) {
    if (const std::shared_ptr<backend::Kernel> preset = own(kernel.with_arguments(launch))) {
        return [preset, bare = backend::Launch{launch.groups, launch.local, {}}](backend::CommandQueue& queue) {
            queue.launch(*preset, bare);
        };
    }
    return [&kernel, saved = std::make_shared<const SavedLaunch>(launch)](backend::CommandQueue& queue) {
        queue.launch(kernel, saved->launch());
    };
}

backend::Commands guarded(Guard& guard, GuardedLaunch launch, backend::Commands command) {
    return [&guard, launch = std::move(launch), command = std::move(command)](backend::CommandQueue& queue) {
        guard.run(launch, queue, [&] { command(queue); });
    };
}

}  // namespace

void RecordingState::Work::enqueue_each(backend::CommandQueue& queue) const {
    for (const backend::Commands& command : commands) command(queue);
}

bool RecordingState::note_use(Resource* resource) {
    if (resource == nullptr || !seen_.insert(resource).second) return false;
    used_.push_back(resource);
    return true;
}

void RecordingState::keep(const Buffer& buffer) {
    if (note_use(Access::state(buffer).block())) buffers_.push_back(buffer);
}

void RecordingState::keep(const Texture& texture) {
    if (note_use(Access::state(texture).image.get())) textures_.push_back(texture);
}

void RecordingState::add(backend::Commands command, std::span<const Argument> arguments) {
    if (work_->commands.size() == max_commands) fail("a recording can hold at most {} commands", max_commands);
    for (const Argument& argument : arguments) {
        if (const Buffer* buffer = Access::buffer(argument)) keep(*buffer);
        if (Access::kind(argument) == Access::ArgumentKind::texture)
            keep(*static_cast<const Texture*>(Access::value(argument)));
    }
    work_->commands.push_back(std::move(command));
}

void RecordingState::add_launch(const Kernel& kernel, const backend::Launch& launch,
                                std::span<const Argument> arguments) {
    const std::shared_ptr<LoadedKernel>& loaded = Access::state(kernel).loaded;
    work_->kernels.insert(loaded);
    backend::Commands command = context_->health().guard([&] { return launch_command(*loaded->driver, launch); });
    if (Guard* guard = context_->guard()) command = guarded(*guard, {*loaded, arguments}, std::move(command));
    add(std::move(command), arguments);
}

void RecordingState::seal(backend::CommandQueue& queue) {
    seen_ = {};
    // A graph cannot stop for the checks of guard mode.
    if (work_->commands.empty() || context_->guard() != nullptr) return;
    work_->graph = own(context_->health().guard(
        [&] { return queue.make_graph([&](backend::CommandQueue& capture) { work_->enqueue_each(capture); }); }));
}

void RecordingState::replay(QueueState& queue) const {
    if (queue.context() != context_) fail("the recording belongs to another context than the queue");
    queue.require_not_recording("a replay");
    for (const Buffer& buffer : buffers_) {
        if (Access::state(buffer).host_turns() != 0) fail("the recording uses shared memory whose host access is open");
    }
    const auto enqueue = [&](backend::CommandQueue& driver) {
        if (work_->graph) {
            work_->graph->launch(driver);
        } else {
            work_->enqueue_each(driver);
        }
    };
    std::unique_lock<std::recursive_mutex> turn;
    if (Guard* guard = context_->guard()) turn = guard->take_turn();
    queue.submit(used_, enqueue, [&] { return Activity{"replay", "replay", {{"commands", work_->commands.size()}}}; });
}

}  // namespace detail
}  // namespace v2
}  // namespace yoke
