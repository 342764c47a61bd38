#include "runtime/command/command.hpp"

#include "base/access.hpp"
#include "runtime/command/guarded.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "runtime/memory/texture_state.hpp"

#include <fmt/core.h>

namespace yoke::detail {
namespace {

struct Enqueuer {
    backend::CommandQueue& queue;

    void operator()(const action::Launch& what) const { queue.launch(*what.driver, what.launch); }
    void operator()(const action::Zero& what) const { queue.zero(*what.buffer, what.offset, what.bytes); }
    void operator()(const action::CopyTexels& what) const { queue.copy_image(*what.image, *what.dense, what.copy); }
    void operator()(const action::Fft& what) const { what.plan->run(queue, what.src, what.dest, what.scratch); }

    void operator()(const action::Copy& what) const {
        const Ends first{to_int64(what.box.src.offset), to_int64(what.box.dest.offset)};
        for_each_offset(what.repeats, first, [&](const Ends& offset) {
            backend::Copy box = what.box;
            box.src.offset = static_cast<std::size_t>(offset.src);
            box.dest.offset = static_cast<std::size_t>(offset.dest);
            queue.copy(box);
        });
    }

    void operator()(const action::Replay& what) const {
        if (what.graph != nullptr) return what.graph->launch(queue);
        for (const Command& command : std::span{what.first, what.count}) {
            if (what.guard != nullptr) {
                run_guarded(*what.guard, command, queue, [&] { enqueue(command, queue); });
            } else {
                enqueue(command, queue);
            }
        }
    }
};

struct Describer {
    Activity operator()(const action::Zero& what) const { return {"zero", "zero", {{"bytes", what.bytes}}}; }
    Activity operator()(const action::Replay& what) const { return {"replay", "replay", {{"commands", what.count}}}; }

    Activity operator()(const action::Launch& what) const {
        const auto text = [](const std::array<std::size_t, 3>& size) {
            return fmt::format("{} x {} x {}", size[0], size[1], size[2]);
        };
        return {"kernel",
                what.kernel->info().name,
                {{"groups", text(what.launch.groups)}, {"local size", text(what.launch.local)}}};
    }

    Activity operator()(const action::Copy& what) const {
        const auto side = [](const backend::CopyEnd& end) { return end.buffer != nullptr ? "device" : "host"; };
        std::size_t bytes = what.box.width * what.box.rows * what.box.slices;
        for (const CopyAxis& axis : what.repeats) bytes *= static_cast<std::size_t>(axis.extent);
        return {"copy", fmt::format("copy {} to {}", side(what.box.src), side(what.box.dest)), {{"bytes", bytes}}};
    }

    Activity operator()(const action::CopyTexels& what) const {
        return {
            "copy", what.copy.to_image ? "copy device to texture" : "copy texture to device", {{"bytes", what.bytes}}};
    }

    Activity operator()(const action::Fft& what) const {
        return {"fft", "fft", {{"shape", what.shape->to_string()}, {"bytes", what.bytes}}};
    }
};

}  // namespace

MemoryUse use_of(const Buffer& buffer, Effect effect, const ContextState& context) noexcept {
    const BufferState& state = Access::state(buffer);
    return {&buffer, nullptr, state.context().get() == &context ? state.block() : nullptr, nullptr, nullptr, effect,
            0,       0};
}

MemoryUse use_of(const Array& view, Effect effect, const ContextState& context) noexcept {
    MemoryUse use = use_of(view.buffer(), effect, context);
    use.view = &view;
    return use;
}

MemoryUse use_of(const Texture& texture, Effect effect) noexcept {
    return {nullptr, &texture, Access::state(texture).image.get(), nullptr, nullptr, effect, 0, 0};
}

void enqueue(const Command& command, backend::CommandQueue& queue) {
    std::visit(Enqueuer{queue}, command.action);
}

Activity activity_of(const Command& command) {
    return std::visit(Describer{}, command.action);
}

}  // namespace yoke::detail
