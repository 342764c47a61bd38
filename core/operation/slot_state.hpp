// What is behind a Slot handle.
#pragma once

#include <yoke/slot.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace yoke::detail {

struct SlotState;

/// The slots that connections and aliases have put in one buffer. They are all bound, or none is.
struct SlotGroup {
    std::vector<std::weak_ptr<SlotState>> members;
    std::optional<Memory> memory;
    bool aliased = false;

    /// The bytes of the largest member.
    [[nodiscard]] std::size_t required_bytes() const;

    /// Calls `visit(SlotState&)` for each member that is still alive.
    template <typename Visit>
    void for_each(const Visit& visit) const {
        for (const std::weak_ptr<SlotState>& member : members) {
            if (const std::shared_ptr<SlotState> slot = member.lock()) visit(*slot);
        }
    }
};

struct SlotState {
    std::string path;  // Its name in the outermost sequence.
    Context context;
    DType dtype;
    std::vector<Dimension> dimensions;
    std::uint64_t connection;  // Equal in slots that hold the same array.
    std::shared_ptr<SlotGroup> group;
    bool is_alias = false;  // An alias has no dimensions: its size follows its members'.
    std::optional<Array> array{};

    [[nodiscard]] Shape shape() const;
    [[nodiscard]] Shape padded_shape() const;
    [[nodiscard]] std::size_t required_bytes() const;

    /// Throws InvalidArgument if there is none.
    [[nodiscard]] const Array& bound_array() const;

    /// Binds a new array to it, and so to its whole group.
    void allocate();
};

/// An unbound slot in a group of its own. Throws InvalidArgument if no array can have that shape.
std::shared_ptr<SlotState> make_slot(std::string path, const Context& context, DType dtype,
                                     const std::vector<Dimension>& dimensions);

}  // namespace yoke::detail
