#include <yoke/interop.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/log.hpp"
#include "runtime/command/queue_state.hpp"
#include "runtime/context/event_state.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "runtime/trace/tracks.hpp"

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

template <typename Adopt>
auto adopt(const Context& context, const Adopt& call) {
    ContextState& state = Access::state(context);
    backend::Interop* interop = state.driver().interop();
    if (interop == nullptr) fail<Unsupported>("the {} backend cannot adopt native objects", state.info().backend);
    return own(state.health().call_driver([&] { return call(*interop); }));
}

void* not_null(void* native, std::string_view what) {
    if (native == nullptr) fail("cannot adopt a null {}", what);
    return native;
}

Buffer empty_buffer(const Context& context, Memory memory) {
    return Access::make<Buffer>(std::make_shared<BufferState>(Access::shared(context), 0, memory));
}

}  // namespace

void* native_handle(const Context& context) {
    return Access::state(context).driver().native();
}

void* native_handle(const CommandQueue& queue) {
    Access::state(queue).require_not_recording("work through a queue's native handle");
    Access::state(queue).share_natively();
    return Access::state(queue).progress()->queue().native();
}

void* native_handle(const Event& event) {
    return Access::state(event).marker.event->native();
}

void* native_handle(const Buffer& buffer) {
    BufferState& state = Access::state(buffer);
    if (state.block() != nullptr) state.share_natively();
    return on_device(state.memory()) && state.block() != nullptr ? state.block()->driver->native() : state.host();
}

Context adopt_context(const Device& device, void* native) {
    return Access::make<Context>(open_context(Access::state(device), not_null(native, "context")));
}

CommandQueue adopt_queue(const Context& context, void* native, const QueueOptions& options) {
    const auto adopt_with = [&](bool timed) {
        return adopt(context, [&](backend::Interop& interop) { return interop.adopt_queue(native, timed); });
    };
    DriverPtr<backend::CommandQueue> queue = adopt_with(options.profiling);
    std::shared_ptr<Track> track;
    if (Tracks* tracks = Access::state(context).tracks()) {
        try {
            queue = adopt_with(true);
            track = tracks->open(options.name);
        } catch (const InvalidArgument& error) {
            log(Level::warn, "an adopted queue is left out of the trace: {}", error.what());
        }
    }
    return Access::make<CommandQueue>(
        std::make_shared<QueueState>(Access::shared(context), std::move(queue), options.profiling, std::move(track)));
}

Event adopt_event(const Context& context, void* native) {
    auto event =
        adopt(context, [&](backend::Interop& interop) { return interop.adopt_event(not_null(native, "event")); });
    return Access::make<Event>(
        std::make_shared<EventState>(EventState{Access::shared(context), nullptr, {std::move(event)}, true}));
}

Buffer adopt_buffer(const Context& context, void* native, std::size_t bytes, std::shared_ptr<void> owner) {
    if (bytes == 0) return empty_buffer(context, Memory::device);
    Access::state(context).collect_dead();
    auto memory = adopt(
        context, [&](backend::Interop& interop) { return interop.adopt_buffer(not_null(native, "buffer"), bytes); });
    Buffer buffer =
        unpooled_buffer(Access::shared(context), std::move(memory), bytes, Memory::device, std::move(owner));
    Access::state(buffer).share_natively();
    return buffer;
}

Buffer register_host_memory(const Context& context, std::span<std::byte> bytes, std::shared_ptr<void> owner) {
    if (bytes.empty()) return empty_buffer(context, Memory::pinned);
    Access::state(context).collect_dead();
    const auto pin = [&](backend::Interop& interop) { return interop.register_host_memory(bytes); };
    DriverPtr<backend::Buffer> memory;
    try {
        memory = adopt(context, pin);
    } catch (const InvalidArgument&) {
        // The same memory may still be registered for a buffer that has died.
        Access::state(context).graveyard().clear();
        memory = adopt(context, pin);
    }
    return unpooled_buffer(Access::shared(context), std::move(memory), bytes.size(), Memory::pinned, std::move(owner));
}

}  // namespace v2
}  // namespace yoke
