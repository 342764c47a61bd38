// The extents of an array, and the indices that pick a view of one.
#pragma once

#include <yoke/api.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace yoke {
inline namespace v2 {

/// The most axes that an array can have.
inline constexpr std::size_t max_rank = 8;

namespace detail {

/// Unsigned values past the signed range become the largest signed value, so that range checks still refuse them.
template <std::integral T>
constexpr std::int64_t to_int64(T value) noexcept {
    if constexpr (std::unsigned_integral<T> && sizeof(T) == sizeof(std::int64_t)) {
        if (value > T{INT64_MAX}) return INT64_MAX;
    }
    return static_cast<std::int64_t>(value);
}

}  // namespace detail

/// One number for each axis of an array, slowest axis first. `Shape{}` has rank 0, and so one element.
class YOKE_API Shape {
public:
    /// From any mix of integer types.
    template <std::integral... Extents>
        requires(sizeof...(Extents) <= max_rank)
    constexpr Shape(Extents... extents) noexcept : values_{detail::to_int64(extents)...}, rank_{sizeof...(Extents)} {}

    /// From a list whose length is known only at run time. Throws InvalidArgument past `max_rank`.
    explicit Shape(std::span<const std::int64_t> extents);

    [[nodiscard]] constexpr std::size_t rank() const noexcept { return rank_; }

    /// Throws InvalidArgument if there is no such axis.
    std::int64_t operator[](std::size_t axis) const {
        if (axis >= rank_) throw_no_axis(axis);
        return values_[axis];
    }

    /// Adds an axis after the last. Throws InvalidArgument past `max_rank`.
    void push_back(std::int64_t extent);

    [[nodiscard]] constexpr const std::int64_t* begin() const noexcept { return values_.data(); }
    [[nodiscard]] constexpr const std::int64_t* end() const noexcept { return values_.data() + rank_; }

    /// As Python writes a tuple: "(3, 7)".
    [[nodiscard]] std::string to_string() const;

    bool operator==(const Shape&) const = default;

private:
    [[noreturn]] void throw_no_axis(std::size_t axis) const;

    std::array<std::int64_t, max_rank> values_{};
    std::size_t rank_ = 0;
};

/// The distance between neighbours along each axis, in elements. A stride may be negative.
using Strides = Shape;

namespace detail {

/// Where the elements of an array lie: element (i, j, ...) is at `offset + i * strides[0] + j * strides[1] + ...`.
struct Layout {
    Shape shape{};
    Strides strides{};
    std::int64_t offset = 0;

    bool operator==(const Layout&) const = default;
};

}  // namespace detail

/// Python's `start:stop:step`. Negative bounds count from the end, and bounds past an end are clipped.
struct Slice {
    std::optional<std::int64_t> start{};
    std::optional<std::int64_t> stop{};
    std::int64_t step = 1;
};

/// Python's `:`.
inline constexpr Slice all{};

/// The type of `new_axis`.
struct NewAxis {};

/// NumPy's `newaxis`: inserts an axis of extent 1.
inline constexpr NewAxis new_axis{};

/// One entry between NumPy's square brackets: an integer, a Slice or `new_axis`.
class Index {
public:
    template <std::integral T>
    constexpr Index(T position) noexcept : kind_{Kind::position}, slice_{.start = detail::to_int64(position)} {}
    constexpr Index(const Slice& slice) noexcept : kind_{Kind::slice}, slice_{slice} {}
    constexpr Index(NewAxis /*tag*/) noexcept : kind_{Kind::insertion} {}

private:
    friend detail::Access;
    enum class Kind : std::uint8_t { position, slice, insertion };

    [[maybe_unused]] Kind kind_;  // Clang does not see that the friend's templates read it.
    Slice slice_;
};

}  // namespace v2
}  // namespace yoke
