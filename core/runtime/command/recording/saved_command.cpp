#include "runtime/command/recording/saved_command.hpp"

#include "base/access.hpp"
#include "layout/layout.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "runtime/program/program_state.hpp"

#include <cstring>

namespace yoke::detail {
namespace {

using backend::Value;

// A built-in's kernel is chosen for how its arrays lie on words and cache lines.
constexpr std::int64_t cache_line_bytes = 128;

Stretch stretch_of(const action::Copy& copy, End end) {
    const backend::CopyEnd& side = end == End::src ? copy.box.src : copy.box.dest;
    const std::size_t last_row = (copy.box.slices - 1) * side.slice_pitch + (copy.box.rows - 1) * side.row_pitch;
    Stretch stretch{to_int64(side.offset), to_int64(side.offset + last_row + copy.box.width)};
    for (const CopyAxis& axis : copy.repeats)
        (axis.stride[end] < 0 ? stretch.begin : stretch.end) += (axis.extent - 1) * axis.stride[end];
    return stretch;
}

Stretch stretch_of(const Command& command, std::size_t number) {
    const MemoryUse& use = command.uses[number];
    if (const auto* const copy = std::get_if<action::Copy>(&command.action))
        return stretch_of(*copy, number == 0 ? End::src : End::dest);
    if (const auto* const zero = std::get_if<action::Zero>(&command.action))
        return {to_int64(zero->offset), to_int64(zero->offset + zero->bytes)};
    if (use.view != nullptr) return Stretch::of(*use.view);
    return {0, use.buffer != nullptr ? to_int64(use.buffer->size()) : 1};
}

/// Where a word lies in the bytes of a launch's values, laid end to end, if it is among them.
std::optional<std::size_t> find_word(std::span<const Value> values, const std::int64_t* word) {
    std::size_t before = 0;
    for (const Value& value : values) {
        if (value.kind != Value::Kind::bytes) continue;
        const auto distance = reinterpret_cast<std::uintptr_t>(word) - reinterpret_cast<std::uintptr_t>(value.data);
        if (distance < value.size) return before + distance;
        before += value.size;
    }
    return std::nullopt;
}

}  // namespace

Stretch Stretch::of(const Array& array) {
    if (element_count(array.shape()) == 0) return {};
    const Reach reach = checked_reach(array.shape(), array.strides(), array.dtype());
    const std::int64_t size = to_int64(array.dtype().size);
    return {(array.offset() + reach.low) * size, (array.offset() + reach.high) * size};
}

Range Stretch::in(const Buffer& buffer) const {
    const backend::Location start = location_of(Access::state(buffer));
    return {reinterpret_cast<std::uintptr_t>(start.space), start.offset + static_cast<std::uintptr_t>(begin),
            start.offset + static_cast<std::uintptr_t>(end)};
}

SavedCommand::SavedCommand(const Command& command, bool trusts_arguments)
    : command_{command}, uses_{command.uses.begin(), command.uses.end()} {
    const auto* const launch = std::get_if<action::Launch>(&command.action);
    is_barrier_ = launch != nullptr && !trusts_arguments && !Access::state(*launch->kernel).loaded->is_built_in;
    held_.reserve(uses_.size());
    for (const MemoryUse& use : uses_) {
        Held& held = held_.emplace_back(Held{.stretch = stretch_of(command, held_.size())});
        if (use.buffer != nullptr) held.buffer = *use.buffer;
        if (use.texture != nullptr) held.texture = *use.texture;
        if (use.view == nullptr || launch == nullptr) continue;
        held.element_bytes = to_int64(use.view->dtype().size);
        held.offset_word = find_word(launch->launch.arguments, use.offset_word);
    }
    own_action();
    own_uses();
}

SavedCommand::SavedCommand(const SavedCommand& other)
    : command_{other.command_}, is_barrier_{other.is_barrier_}, uses_{other.uses_}, held_{other.held_} {
    own_action();
    own_uses();
}

void SavedCommand::own_action() {
    if (auto* const launch = std::get_if<action::Launch>(&command_.action)) {
        launch->kernel = &kernel_.emplace(*launch->kernel);
        code_ = Access::state(*launch->kernel).loaded;
        own_arguments(launch->launch);
    } else if (auto* const copy = std::get_if<action::Copy>(&command_.action)) {
        repeats_.assign(copy->repeats.begin(), copy->repeats.end());
        copy->repeats = repeats_;
    } else if (auto* const fft = std::get_if<action::Fft>(&command_.action)) {
        fft->shape = &(fft_shape_ = *fft->shape);
        fft->owner = &(fft_plan_ = *fft->owner);
        code_ = fft_plan_;
    }
}

void SavedCommand::own_arguments(backend::Launch& launch) {
    arguments_.assign(launch.arguments.begin(), launch.arguments.end());
    std::size_t total = 0;
    for (const Value& value : arguments_) total += value.kind == Value::Kind::bytes ? value.size : 0;
    argument_bytes_.resize(total);
    std::byte* next = argument_bytes_.data();
    for (Value& value : arguments_) {
        if (value.kind != Value::Kind::bytes) continue;
        value.data = std::memcpy(next, value.data, value.size);
        next += value.size;
    }
    launch.arguments = arguments_;
}

void SavedCommand::own_uses() {
    for (std::size_t use = 0; use != uses_.size(); ++use) {
        const Held& held = held_[use];
        uses_[use].buffer = held.buffer ? &*held.buffer : nullptr;
        uses_[use].texture = held.texture ? &*held.texture : nullptr;
        uses_[use].view = nullptr;
        uses_[use].offset_word = nullptr;
    }
    command_.uses = uses_;
}

Range SavedCommand::range(std::size_t use) const {
    if (uses_[use].buffer != nullptr) return stretch(use).in(*uses_[use].buffer);
    return {reinterpret_cast<std::uintptr_t>(uses_[use].resource), 0, 1};
}

std::optional<std::int64_t> SavedCommand::shift_unit(std::size_t use) const {
    if (kernel_) {
        if (!held_[use].offset_word) return std::nullopt;
        return Access::state(*kernel_).loaded->is_built_in ? cache_line_bytes : held_[use].element_bytes;
    }
    // The third use of an FFT is its scratch, which the libraries take whole.
    if (fft_plan_) return use < 2 ? std::optional{to_int64(backend::vector_alignment)} : std::nullopt;
    return 1;
}

void SavedCommand::rebind(std::size_t use, const Buffer& buffer, std::int64_t shift) {
    Block* const block = Access::state(buffer).block();
    backend::Buffer* const driver = block->driver.get();
    const auto moved = [&](std::size_t offset) { return static_cast<std::size_t>(to_int64(offset) + shift); };
    Held& held = held_[use];

    if (std::holds_alternative<action::Launch>(command_.action)) {
        // In guard mode an empty view is given other memory than its own.
        const backend::Interface* const own = Access::state(*uses_[use].buffer).block()->driver.get();
        if (Value& value = arguments_[uses_[use].value]; value.data == own)
            value.data = static_cast<const backend::Interface*>(driver);
        if (held.offset_word) {
            std::int64_t offset = 0;
            std::memcpy(&offset, &argument_bytes_[*held.offset_word], sizeof offset);
            offset += shift / held.element_bytes;
            std::memcpy(&argument_bytes_[*held.offset_word], &offset, sizeof offset);
        }
    } else if (auto* const copy = std::get_if<action::Copy>(&command_.action)) {
        backend::CopyEnd& end = use == 0 ? copy->box.src : copy->box.dest;
        if (end.buffer != nullptr) end.buffer = driver;
        if (end.host != nullptr) end.host = driver->host();
        end.offset = moved(end.offset);
    } else if (auto* const zero = std::get_if<action::Zero>(&command_.action)) {
        *zero = {driver, moved(zero->offset), zero->bytes};
    } else if (auto* const texels = std::get_if<action::CopyTexels>(&command_.action)) {
        texels->dense = driver;
    } else if (auto& fft = std::get<action::Fft>(command_.action); use < 2) {
        backend::FftEnd& end = use == 0 ? fft.src : fft.dest;
        end = {driver, moved(end.offset)};
    } else {
        fft.scratch = driver;
    }
    held.buffer = buffer;
    held.stretch = {held.stretch.begin + shift, held.stretch.end + shift};
    uses_[use].resource = block;
}

}  // namespace yoke::detail
