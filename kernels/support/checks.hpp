// The checks that a built-in makes before it enqueues anything. Each throws InvalidArgument, naming the slot.
#pragma once

#include <yoke/array.hpp>
#include <yoke/context.hpp>

#include <cstddef>
#include <string_view>

namespace yoke::kernels {

class Checks {
public:
    Checks(std::string_view operation, const Context& context) : operation_{operation}, context_{context} {}

    /// The context's device can compute on the array.
    void readable(std::string_view slot, const Array& array) const;

    /// The same, and no element is repeated, as in a broadcast view.
    void writable(std::string_view slot, const Array& array) const;

    void has_rank(std::string_view slot, const Shape& shape, std::size_t rank) const;
    void matches(std::string_view slot, const Array& array, DType dtype, const Shape& shape) const;

    /// The array is writable, and holds integers of 32 or 64 bits that go up to `greatest`.
    void holds_indices(std::string_view slot, const Array& array, std::int64_t greatest) const;

    /// Two results share no memory.
    void apart(std::string_view slot, const Array& array, std::string_view other_slot, const Array& other) const;

    /// Its values have an order.
    void is_real(std::string_view slot, DType dtype) const;

    /// Throws Unsupported if kernels on this device cannot do arithmetic in the type.
    void computable(std::string_view slot, DType dtype) const;

    /// Throws Unsupported if the device would cut a work-item's loops short before so many rounds.
    void can_loop(std::string_view over, std::int64_t rounds) const;

    [[noreturn]] void fail(std::string_view message) const;

private:
    std::string_view operation_;
    Context context_;
};

}  // namespace yoke::kernels
