#include <yoke/sequence.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "operation/dimension_state.hpp"
#include "operation/operation_state.hpp"
#include "runtime/memory/buffer_state.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

constexpr std::ptrdiff_t max_nesting = 32;

using Slots = std::vector<SlotState*>;

std::ptrdiff_t levels_below(const OperationState& operation) {
    std::ptrdiff_t levels = 0;
    for (const auto& child : operation.children) levels = std::max(levels, 1 + levels_below(child.state()));
    return levels;
}

bool holds(const OperationState& outer, const OperationState& inner) {
    return &outer == &inner ||
           std::ranges::any_of(outer.children, [&](const auto& child) { return holds(child.state(), inner); });
}

void prepend(OperationState& operation, const std::string& prefix) {
    operation.prefix.insert(0, prefix);
    for (const auto& slot : operation.slots) slot.state->path.insert(0, prefix);
    for (const auto& child : operation.children) prepend(child.state(), prefix);
}

/// The members' slots, if they can share a buffer under a new name.
Slots resolve(const OperationState& sequence, std::string_view name, const std::vector<std::string_view>& members) {
    sequence.check_new_slot(name);
    Slots slots;
    const SlotState* chooser = nullptr;
    for (const std::string_view member : members) {
        SlotState& slot = *sequence.require(member);
        if (slot.array) fail("slot '{}' cannot join '{}', because it already has an array", slot.path, name);
        if (slot.group->memory) {
            if (chooser != nullptr && chooser->group->memory != slot.group->memory) {
                fail("'{}' cannot join slot '{}' in {} memory with slot '{}' in {} memory", name, chooser->path,
                     detail::name(*chooser->group->memory), slot.path, detail::name(*slot.group->memory));
            }
            chooser = &slot;
        }
        slots.push_back(&slot);
    }
    return slots;
}

void check_connectable(const SlotState& first, const SlotState& other) {
    if (other.is_alias) fail("slot '{}' is an alias, which can join another alias but not a connection", other.path);
    if (first.dtype != other.dtype || first.shape() != other.shape()) {
        fail("cannot connect slot '{}', {} of shape {}, to slot '{}', {} of shape {}", first.path, first.dtype.name(),
             first.shape().to_string(), other.path, other.dtype.name(), other.shape().to_string());
    }
}

/// Links all or none. One link can make a later one fail, so the only way to know is to try.
void link_dimensions(const Slots& slots) {
    std::map<DimensionState*, DimensionState> before;
    for (const SlotState* slot : slots) {
        for (const Dimension& dimension : slot->dimensions) before.try_emplace(&root(dimension), root(dimension));
    }
    const SlotState& first = *slots.front();
    const SlotState* current = &first;
    try {
        for (const SlotState* other : std::span{slots}.subspan(1)) {
            current = other;
            for (std::size_t axis = 0; axis != first.dimensions.size(); ++axis) {
                first.dimensions[axis].link(other->dimensions[axis]);
            }
        }
        (void)first.required_bytes();
    } catch (const InvalidArgument& error) {
        for (auto& [dimension, saved] : before) *dimension = std::move(saved);
        fail("cannot connect slot '{}' to slot '{}': {}", first.path, current->path, error.what());
    }
}

/// Moves the slots, and all that share their buffers, into `group`.
void merge_groups(const std::shared_ptr<SlotGroup>& group, const Slots& slots) {
    for (const SlotState* slot : slots) {
        const std::shared_ptr<SlotGroup> old = slot->group;
        if (old == group) continue;
        group->members.insert(group->members.end(), old->members.begin(), old->members.end());
        group->aliased |= old->aliased;
        if (old->memory) group->memory = old->memory;
        old->for_each([&](SlotState& member) { member.group = group; });
    }
}

}  // namespace

Sequence::Member Sequence::optional(std::string_view slot) {
    Member member{slot};
    member.optional_ = true;
    return member;
}

std::vector<std::string_view> Sequence::present(std::string_view name, const std::vector<Member>& members) const {
    if (members.empty()) fail("'{}' needs at least one member", name);
    std::vector<std::string_view> names;
    for (const Member& member : members) {
        if (!member.optional_ || state_->find(member.name_) != nullptr) names.emplace_back(member.name_);
    }
    return names;
}

Operation& Sequence::adopt(std::string_view name, std::shared_ptr<Operation> child) {
    check_name("child", name);
    if (!child) fail("the child '{}' is null", name);
    if (!child->state_->prefix.empty()) fail("the child '{}' is in a sequence already", name);
    if (holds(*child->state_, *state_)) fail("the child '{}' would be within itself", name);
    std::vector<OperationState::Child>& children = state_->children;
    if (std::ranges::find(children, name, &OperationState::Child::name) != children.end()) {
        std::vector<std::string> names;
        for (const OperationState::Child& other : children) names.push_back(other.name);
        fail("there is already a child '{}'; the children are [{}]", name, join(names, ", "));
    }
    if (child->queue() != queue()) fail("the child '{}' must use its sequence's queue", name);
    const std::string prefix = fmt::format("{}{}:", state_->prefix, name);
    if (const auto depth = std::ranges::count(prefix, ':') + levels_below(*child->state_); depth > max_nesting) {
        fail("the child '{}' would nest operations {} deep, and the limit is {}", name, depth, max_nesting);
    }
    prepend(*child->state_, prefix);
    children.push_back({std::string{name}, std::move(child)});
    return *children.back().operation;
}

void Sequence::connect(std::string_view name, const std::vector<Member>& members) {
    const Slots slots = resolve(*state_, name, present(name, members));
    if (slots.empty()) return;
    const SlotState& first = *slots.front();
    for (const SlotState* slot : slots) check_connectable(first, *slot);
    link_dimensions(slots);

    add_slot(name, first.dtype, first.dimensions);
    const SlotState& joined = *state_->slots.back().state;
    for (const SlotState* slot : slots) {
        const std::uint64_t old = slot->connection;
        slot->group->for_each([&](SlotState& member) {
            if (member.connection == old) member.connection = joined.connection;
        });
    }
    merge_groups(joined.group, slots);
}

void Sequence::alias(std::string_view name, const std::vector<Member>& members) {
    const Slots slots = resolve(*state_, name, present(name, members));
    if (slots.empty()) return;
    add_slot<std::uint8_t>(name, {});
    SlotState& block = *state_->slots.back().state;
    block.is_alias = true;
    block.group->aliased = true;
    merge_groups(block.group, slots);
    block.group->for_each([](const SlotState& member) {
        for (const Dimension& dimension : member.dimensions) root(dimension).needs.aliased |= !dimension.frozen();
    });
}

void Sequence::enqueue() {
    for (const OperationState::Child& child : state_->children) child.operation->enqueue();
}

}  // namespace v2
}  // namespace yoke
