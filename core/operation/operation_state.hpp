// The slots and children of an Operation.
#pragma once

#include "operation/slot_state.hpp"

#include <yoke/operation.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::detail {

struct OperationState {
    struct NamedSlot {
        std::string name;
        std::shared_ptr<SlotState> state;
    };

    struct Child {
        std::string name;
        std::shared_ptr<Operation> operation;

        [[nodiscard]] OperationState& state() const noexcept { return of(*operation); }
    };

    std::string prefix;  // "outer:inner:" for a child of a child; empty at the top.
    std::vector<NamedSlot> slots;
    std::vector<Child> children;

    static OperationState& of(const Operation& operation) noexcept { return *operation.state_; }

    /// Null if there is no such slot here or in a child.
    [[nodiscard]] const NamedSlot* find(std::string_view name) const noexcept;

    /// Throws InvalidArgument instead.
    [[nodiscard]] const std::shared_ptr<SlotState>& require(std::string_view name) const;

    [[nodiscard]] std::vector<std::string> slot_names() const;

    /// Throws InvalidArgument unless a new slot can have this name.
    void check_new_slot(std::string_view name) const;

    /// Calls `visit(SlotState&)` for its own slots, and then for its children's.
    template <typename Visit>
    void for_each_slot(const Visit& visit) const {
        for (const NamedSlot& slot : slots) visit(*slot.state);
        for (const Child& child : children) child.state().for_each_slot(visit);
    }
};

/// Throws InvalidArgument unless a slot or a child can have this name.
void check_name(std::string_view what, std::string_view name);

}  // namespace yoke::detail
