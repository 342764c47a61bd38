#include <yoke/slot.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "layout/layout.hpp"
#include "operation/dimension_state.hpp"
#include "operation/slot_state.hpp"
#include "runtime/memory/buffer_state.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

bool has_padded_shape(const Array& array) {
    return Access::padded_shape(array) || array.contiguous();
}

// Rows that start on a cache line are read in the fewest transactions.
constexpr std::size_t preferred_row_bytes = 128;

/// Another array whose strides depend on the same dimension.
struct Sharer {
    std::shared_ptr<const SlotState> slot;
    std::size_t axis = 0;

    [[nodiscard]] bool bound() const noexcept { return slot && slot->array; }
    [[nodiscard]] std::int64_t padded_size() const { return slot->bound_array().padded_shape()[axis]; }
};

/// A bound one if there is any.
Sharer find_sharer(const SlotState& slot, std::size_t axis) {
    Sharer found;
    if (axis == 0) return found;
    for (const DimensionState::Use& use : root(slot.dimensions[axis]).uses) {
        Sharer sharer{use.slot.lock(), use.axis};
        if (!sharer.slot || sharer.slot->connection == slot.connection) continue;
        found = std::move(sharer);
        if (found.bound()) break;
    }
    return found;
}

void check_kind(const SlotState& slot, const Array& array) {
    if (!on_device(array.memory())) {
        fail("slot '{}' needs device, shared or mapped memory, but got {} memory", slot.path, name(array.memory()));
    }
    if (array.buffer().context() != slot.context) fail("slot '{}' got an array of another context", slot.path);
    if (slot.is_alias) return;
    if (array.dtype() != slot.dtype || array.shape() != slot.shape()) {
        fail("slot '{}' needs {} of shape {}, but got {} of shape {}", slot.path, slot.dtype.name(),
             slot.shape().to_string(), array.dtype().name(), array.shape().to_string());
    }
}

/// What follows a view's rows is other elements, which a kernel that asked for padding would overwrite.
void require_whole(const SlotState& slot, const Array& array) {
    if (array.offset() == 0 && has_padded_shape(array)) return;
    fail("slot '{}' needs a padded array that starts its buffer, but got a view with offset {} and strides {}",
         slot.path, array.offset(), array.strides().to_string());
}

void check_needs(const SlotState& slot, const Array& array, std::size_t axis) {
    const DimensionState& dimension = root(slot.dimensions[axis]);
    const Needs& needs = dimension.needs;
    if (needs.minimum == dimension.size && needs.alignment == 1 && !needs.exact) return;
    require_whole(slot, array);
    if (!needs.met_by(array.padded_shape()[axis])) {
        fail("slot '{}' needs axis {} padded to {}, as in {}, but got the padded shape {}", slot.path, axis,
             needs.to_string(), slot.padded_shape().to_string(), array.padded_shape().to_string());
    }
}

void check_equal_strides(const SlotState& slot, const Array& array, std::size_t axis) {
    if (const Sharer sharer = find_sharer(slot, axis); sharer.slot) {
        if (!has_padded_shape(array)) {
            fail("slot '{}' needs the strides of slot '{}', but got a view with strides {}", slot.path,
                 sharer.slot->path, array.strides().to_string());
        }
        if (sharer.bound() && sharer.padded_size() != array.padded_shape()[axis]) {
            fail("slot '{}' needs axis {} padded to {} like slot '{}', but got the padded shape {}", slot.path, axis,
                 sharer.padded_size(), sharer.slot->path, array.padded_shape().to_string());
        }
    }
    for (std::size_t earlier = 1; earlier < axis; ++earlier) {
        if (&root(slot.dimensions[earlier]) != &root(slot.dimensions[axis])) continue;
        if (!has_padded_shape(array) || array.padded_shape()[earlier] != array.padded_shape()[axis]) {
            fail("slot '{}' needs axes {} and {} padded alike, but got the strides {}", slot.path, earlier, axis,
                 array.strides().to_string());
        }
    }
}

/// The other members will lie over the same bytes, so nothing about the layout is left to the caller.
void check_aliased(const SlotState& slot, const Array& array) {
    require_whole(slot, array);
    if (!slot.is_alias && array.padded_shape() != slot.padded_shape()) {
        fail("slot '{}' is in an alias and needs the padded shape {}, but got {}", slot.path,
             slot.padded_shape().to_string(), array.padded_shape().to_string());
    }
    const std::size_t needed = slot.group->required_bytes();
    const std::size_t given = slot.is_alias && array.contiguous() ? array.bytes() : array.buffer().size();
    if (given < needed) fail("slot '{}' needs {} bytes for its alias, but got {}", slot.path, needed, given);
}

void attach(SlotState& slot, const Array& array) {
    slot.array = array;
    for (const Dimension& dimension : slot.dimensions) root(dimension).frozen = true;
}

void attach_all(const SlotGroup& group, const Buffer& buffer) {
    group.for_each([&](SlotState& member) {
        attach(member, Array{buffer, member.dtype, member.shape(), {.padded_shape = member.padded_shape()}});
    });
}

}  // namespace

}  // namespace v2
}  // namespace yoke

namespace yoke::detail {

std::size_t SlotGroup::required_bytes() const {
    std::size_t bytes = 0;
    for_each([&](const SlotState& member) {
        if (!member.is_alias) bytes = std::max(bytes, member.required_bytes());
    });
    return bytes;
}

Shape SlotState::shape() const {
    if (is_alias) return {group->required_bytes()};
    Shape sizes;
    for (const Dimension& dimension : dimensions) sizes.push_back(dimension.size());
    return sizes;
}

Shape SlotState::padded_shape() const {
    if (is_alias) return shape();
    Shape padded;
    for (std::size_t axis = 0; axis != dimensions.size(); ++axis) {
        const Sharer sharer = find_sharer(*this, axis);
        padded.push_back(sharer.bound() ? sharer.padded_size() : dimensions[axis].required_padded_size());
    }
    return padded;
}

std::size_t SlotState::required_bytes() const {
    return checked_bytes(padded_shape(), dtype);
}

const Array& SlotState::bound_array() const {
    if (!array) fail("slot '{}' has no array yet: bind one, or call allocate", path);
    return *array;
}

void SlotState::allocate() {
    attach_all(*group, Buffer{context, group->required_bytes(), group->memory.value_or(Memory::device)});
}

std::shared_ptr<SlotState> make_slot(std::string path, const Context& context, DType dtype,
                                     const std::vector<Dimension>& dimensions) {
    static std::atomic<std::uint64_t> connections = 0;
    auto slot = std::make_shared<SlotState>(
        SlotState{std::move(path), context, dtype, dimensions, ++connections, std::make_shared<SlotGroup>()});
    try {
        (void)slot->required_bytes();
    } catch (const InvalidArgument& error) {
        fail("slot '{}': {}", slot->path, error.what());
    }

    slot->group->members.push_back(slot);
    for (std::size_t axis = 1; axis < dimensions.size(); ++axis) {
        std::vector<DimensionState::Use>& uses = root(dimensions[axis]).uses;
        std::erase_if(uses, [](const DimensionState::Use& use) { return use.slot.expired(); });
        uses.push_back({slot, axis});
    }
    if (dimensions.size() >= 2 && std::has_single_bit(dtype.size) && !dimensions.back().frozen()) {
        std::int64_t& hint = root(dimensions.back()).needs.hint;
        hint = std::max(hint, static_cast<std::int64_t>(preferred_row_bytes / dtype.size));
    }
    return slot;
}

}  // namespace yoke::detail

namespace yoke {
inline namespace v2 {

DType Slot::dtype() const noexcept {
    return state_->dtype;
}

Shape Slot::shape() const {
    return state_->shape();
}

Shape Slot::padded_shape() const {
    return state_->padded_shape();
}

std::size_t Slot::required_bytes() const {
    return state_->required_bytes();
}

Dimension Slot::dimension(std::size_t axis) const {
    if (axis >= state_->dimensions.size()) {
        fail("slot '{}' has {} dimensions, so none for axis {}", state_->path, state_->dimensions.size(), axis);
    }
    return state_->dimensions[axis];
}

bool Slot::bound() const noexcept {
    return state_->array.has_value();
}

Array Slot::array() const {
    return state_->bound_array();
}

void Slot::bind(const Array& array) const {
    const SlotState& slot = *state_;
    check_kind(slot, array);
    if (slot.group->aliased) {
        check_aliased(slot, array);
        attach_all(*slot.group, array.buffer());
        return;
    }
    for (std::size_t axis = 0; axis != slot.dimensions.size(); ++axis) {
        check_needs(slot, array, axis);
        check_equal_strides(slot, array, axis);
    }
    slot.group->for_each([&](SlotState& member) { attach(member, array); });
}

void Slot::allocate_in(Memory memory) const {
    if (!on_device(memory)) {
        fail("slot '{}' needs device, shared or mapped memory, not {} memory", state_->path, name(memory));
    }
    if (bound()) fail("slot '{}' already has an array, so it is too late to choose its memory", state_->path);
    state_->group->memory = memory;
}

Array Slot::make_array(std::optional<Memory> memory) const {
    const SlotGroup& group = *state_->group;
    const Memory kind = memory.value_or(group.memory.value_or(Memory::device));
    // One that might be bound needs room for the rest of its alias.
    const Buffer buffer{state_->context, on_device(kind) ? group.required_bytes() : required_bytes(), kind};
    return Array{buffer, dtype(), shape(), {.padded_shape = padded_shape()}};
}

}  // namespace v2
}  // namespace yoke
