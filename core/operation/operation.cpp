#include <yoke/operation.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "operation/operation_state.hpp"

#include <algorithm>
#include <unordered_set>

namespace yoke::detail {

void check_name(std::string_view what, std::string_view name) {
    constexpr std::size_t max_bytes = 200;
    if (name.empty() || name.size() > max_bytes) {
        fail("the name of a {} must have 1 to {} bytes, but has {}", what, max_bytes, name.size());
    }
    if (std::ranges::any_of(name, [](unsigned char c) { return c == ':' || c < ' ' || c == '\x7f'; })) {
        fail("the name of a {} cannot have a colon or a control character, as '{}' does", what, name);
    }
}

const OperationState::NamedSlot* OperationState::find(std::string_view name) const noexcept {
    const std::size_t colon = name.find(':');
    if (colon == std::string_view::npos) {
        const auto slot = std::ranges::find(slots, name, &NamedSlot::name);
        return slot != slots.end() ? &*slot : nullptr;
    }
    const auto child = std::ranges::find(children, name.substr(0, colon), &Child::name);
    return child != children.end() ? child->state().find(name.substr(colon + 1)) : nullptr;
}

const std::shared_ptr<SlotState>& OperationState::require(std::string_view name) const {
    const NamedSlot* slot = find(name);
    if (slot == nullptr) fail("there is no slot '{}'; the slots are [{}]", name, join(slot_names(), ", "));
    return slot->state;
}

std::vector<std::string> OperationState::slot_names() const {
    std::vector<std::string> names;
    for_each_slot([&](const SlotState& slot) { names.push_back(slot.path.substr(prefix.size())); });
    return names;
}

void OperationState::check_new_slot(std::string_view name) const {
    check_name("slot", name);
    if (find(name) != nullptr) fail("there is already a slot '{}'; the slots are [{}]", name, join(slot_names(), ", "));
}

}  // namespace yoke::detail

namespace yoke {
inline namespace v2 {

using namespace detail;

Operation::Operation(const CommandQueue& queue) : queue_{queue}, state_{std::make_unique<OperationState>()} {}

Operation::~Operation() = default;

Slot Operation::add_slot(std::string_view name, DType dtype, const Axes& axes) {
    state_->check_new_slot(name);
    const std::string own_name{name};
    state_->slots.push_back({own_name, make_slot(state_->prefix + own_name, queue_.context(), dtype, axes.dimensions)});
    return Access::make<Slot>(state_->slots.back().state);
}

Slot Operation::slot(std::string_view name) const {
    return Access::make<Slot>(state_->require(name));
}

std::vector<std::string> Operation::slot_names() const {
    return state_->slot_names();
}

Array Operation::array(std::string_view name) const {
    return state_->require(name)->bound_array();
}

const Array& Operation::typed_array(std::string_view name, DType dtype) const {
    const SlotState& slot = *state_->require(name);
    if (slot.dtype != dtype) fail("slot '{}' holds {}, not {}", slot.path, slot.dtype.name(), dtype.name());
    return slot.bound_array();
}

std::size_t Operation::required_bytes() const {
    std::unordered_set<const SlotGroup*> counted;
    std::size_t total = 0;
    state_->for_each_slot([&](const SlotState& slot) {
        if (!counted.insert(slot.group.get()).second) return;
        if (__builtin_add_overflow(total, slot.group->required_bytes(), &total)) {
            fail("the bytes that the slots need overflow 64 bits at slot '{}'", slot.path);
        }
    });
    return total;
}

void Operation::allocate() {
    state_->for_each_slot([](SlotState& slot) {
        if (!slot.array) slot.allocate();
    });
}

void Operation::run() {
    allocate();
    enqueue();
}

}  // namespace v2
}  // namespace yoke
