// The size of one axis, and the padding that kernels need along it.
#pragma once

#include <yoke/api.hpp>
#include <yoke/shape.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

namespace yoke {
inline namespace v2 {

namespace detail {
struct DimensionState;
}

/// What the padded size of an axis must be, in elements.
struct Padding {
    std::int64_t minimum = 0;    ///< At least this.
    std::int64_t round = 1;      ///< At least the size rounded up to a multiple of this.
    std::int64_t alignment = 1;  ///< A multiple of this power of two.
    std::int64_t hint = 1;       ///< Preferably a multiple of this power of two, unless the axis is shorter.
    bool exact = false;          ///< No more than `minimum`, `round` and `alignment` call for.
};

/// A handle to an axis. Slots that share one, or whose dimensions are linked, are padded alike along it.
/// Like the operations that use it, it belongs to one thread at a time. Nothing here waits.
class YOKE_API Dimension {
public:
    /// Throws InvalidArgument for a value that is out of range; the limit is 2^60.
    Dimension(std::int64_t size, const Padding& padding);
    template <std::integral T>
    Dimension(T size) : Dimension{detail::to_int64(size), Padding{}} {}

    [[nodiscard]] std::int64_t size() const noexcept;

    /// The smallest padded size that meets the needs, and the hint.
    [[nodiscard]] std::int64_t required_padded_size() const noexcept;

    /// Whether an array has been bound to a slot that has this dimension.
    [[nodiscard]] bool frozen() const noexcept;

    /// Gives both dimensions the needs of both, for good. Throws InvalidArgument if the sizes differ, if either is
    /// frozen, or if an exact one's padded size would change.
    void link(const Dimension& other) const;

private:
    friend detail::Access;
    detail::Shared<detail::DimensionState> state_;
};

namespace detail {

/// The axes of a new slot: a Shape, or a list of sizes and Dimensions.
struct Axes {
    Axes(std::initializer_list<Dimension> given) : dimensions{given} {}
    Axes(std::vector<Dimension> given) : dimensions{std::move(given)} {}
    Axes(const Shape& shape) : dimensions(shape.begin(), shape.end()) {}

    std::vector<Dimension> dimensions;
};

}  // namespace detail
}  // namespace v2
}  // namespace yoke
