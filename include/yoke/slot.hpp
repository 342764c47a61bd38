// The place of one array in an operation.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/dimension.hpp>

#include <cstddef>
#include <optional>

namespace yoke {
inline namespace v2 {

namespace detail {
struct SlotState;
}

/// A handle to a slot, which says what array an operation needs, and holds the one that is bound.
/// Like its operation, it belongs to one thread at a time.
class YOKE_API Slot {
public:
    [[nodiscard]] DType dtype() const noexcept;

    /// For an alias, the bytes of its largest member.
    [[nodiscard]] Shape shape() const;

    /// The padded shape of the arrays that it makes.
    [[nodiscard]] Shape padded_shape() const;

    /// The bytes of the padded shape. Throws InvalidArgument past 2^63.
    [[nodiscard]] std::size_t required_bytes() const;

    /// Throws InvalidArgument if there is no such axis, as in an alias.
    [[nodiscard]] Dimension dimension(std::size_t axis) const;

    [[nodiscard]] bool bound() const noexcept;

    /// The bound array. Throws InvalidArgument if there is none.
    [[nodiscard]] Array array() const;

    /// Binds an array in place of any other, and freezes the dimensions. Neither allocates nor waits.
    /// Throws InvalidArgument unless the context, dtype and shape match, and the padding meets the needs.
    void bind(const Array& array) const;

    /// Chooses device, shared or mapped memory for the array that the slot gets if it is left unbound.
    /// Throws InvalidArgument for another kind, or if the slot is bound.
    void allocate_in(Memory memory) const;

    /// Allocates a matching array without binding it, by default in the memory that the slot would get.
    /// Throws OutOfMemory or Unsupported.
    [[nodiscard]] Array make_array(std::optional<Memory> memory = {}) const;

private:
    friend detail::Access;
    explicit Slot(std::shared_ptr<detail::SlotState> state) noexcept : state_{std::move(state)} {}

    detail::Shared<detail::SlotState> state_;
};

}  // namespace v2
}  // namespace yoke
