#include "expression/indexer.hpp"

#include "base/fail.hpp"

#include <yoke/indexing.hpp>

namespace yoke::kernels {

Indexer::Indexer(const char* user, const Shape& indexed, const Expression& indices, std::int64_t axis, Naming naming)
    : axis_{detail::checked_axis(axis, indexed)},
      index_axes_{naming == Naming::slices ? indices.shape().rank() : 1},
      in_range_{indices},
      index_{indices} {
    if (!is_integer(indices.dtype()))
        fail("{}: the indices must be integers, but are {}", user, indices.dtype().name());
    if (naming == Naming::elements && indices.shape().rank() != indexed.rank()) {
        fail("{}: the indices must have as many axes as the shape {}, but have the shape {}", user, indexed.to_string(),
             indices.shape().to_string());
    }
    if (indexed.rank() - 1 + index_axes_ > max_rank)
        fail("{}: the result would have more than {} axes", user, max_rank);

    // An unsigned index that is too great for int64 must not turn negative.
    Expression given =
        detail::with_terms(indices.dtype() == dtype<std::uint64_t> ? round_cast<std::int64_t>(indices)
                                                                   : detail::convert(indices, dtype<std::int64_t>),
                           0);
    for (std::size_t later = axis_ + 1; naming == Naming::slices && later != indexed.rank(); ++later)
        given = expand_dims(given, -1);
    shape_ = detail::common_shape(round_axis({indexed, indexed}).shape, given.shape());
    const std::int64_t extent = indexed[axis_];
    if (extent == 0 && detail::element_count(shape_) != 0)
        fail("{}: axis {} of the shape {} has no elements", user, axis_, indexed.to_string());

    given = Node::wrap({given.dtype(), given.shape(), 0, Node::Indices{user, axis_, extent}, {given}});
    const Expression length = cast<std::int64_t>(extent);
    const Expression from_start = where(given < 0, given + length, given);
    in_range_ = detail::with_terms(cast<std::uint64_t>(from_start) < cast<std::uint64_t>(length), 0);
    index_ = where(in_range_, from_start, 0);
}

detail::Layout Indexer::round_axis(const detail::Layout& layout) const {
    detail::Layout round{{}, {}, layout.offset};
    for (std::size_t axis = 0; axis != layout.shape.rank(); ++axis) {
        for (std::size_t copy = 0; copy != (axis == axis_ ? index_axes_ : 1); ++copy) {
            round.shape.push_back(axis == axis_ ? 1 : layout.shape[axis]);
            round.strides.push_back(axis == axis_ ? 0 : layout.strides[axis]);
        }
    }
    return round;
}

Expression Indexer::places_in(const detail::Layout& layout) const {
    return detail::with_terms(detail::places_in(round_axis(layout)) + index_ * layout.strides[axis_], 0);
}

}  // namespace yoke::kernels
