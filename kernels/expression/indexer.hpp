// Where the elements lie that some indices name along an axis of an array.
#pragma once

#include "expression/node.hpp"

namespace yoke::kernels {

class Indexer {
public:
    enum class Naming : std::uint8_t { slices, elements };

    /// For `user`, which is `take` or the like, on arrays of the shape `indexed`. Throws InvalidArgument.
    Indexer(const char* user, const Shape& indexed, const Expression& indices, std::int64_t axis, Naming naming);

    /// Of the named elements.
    [[nodiscard]] const Shape& shape() const noexcept { return shape_; }

    [[nodiscard]] const Expression& in_range() const noexcept { return in_range_; }

    /// The places in a layout that has the indexed shape. An index that is out of range counts as 0.
    [[nodiscard]] Expression places_in(const detail::Layout& layout) const;

private:
    /// The layout's other axes, with room for those of the indices.
    [[nodiscard]] detail::Layout round_axis(const detail::Layout& layout) const;

    std::size_t axis_;
    std::size_t index_axes_;
    Shape shape_;
    Expression in_range_;
    Expression index_;
};

}  // namespace yoke::kernels
