// The order in which a kernel visits the elements of some arrays of one shape, to reduce them over some of the axes.
//
// The rows run along the memory of the *lead*, which is the array that has the most to read. They may lie *along* the
// reduction, so that a pack adds to one total, or across it, so that a pack adds to as many totals as it has elements.
#pragma once

#include "array/traversal/itinerary.hpp"
#include "layout/layout.hpp"

namespace yoke::detail {

/// What is reduced, and what becomes of the totals.
struct FoldShape {
    AxisSet reduced{};
    std::size_t walked = 1;  ///< The strands from here on are used once for each output, except for counters.
    bool spreads = false;    ///< The first strand has an element for each one that is reduced, and not for each output.
    bool staged = false;     ///< The elements are gone over again once a total is known. It is so if `spreads` is.
    std::int64_t state_bytes = 0;  ///< Of the accumulators of one output.
};

class FoldTraversal {
public:
    /// The first strand is the destination. Only a reduced axis may be empty, and then it is not `staged`.
    FoldTraversal(std::span<const Strand> strands, const FoldShape& shape);

    [[nodiscard]] const FoldShape& shape() const noexcept { return shape_; }
    [[nodiscard]] std::span<const Course> courses() const noexcept { return courses_; }
    [[nodiscard]] std::size_t lead() const noexcept { return lead_; }
    [[nodiscard]] bool is_along() const noexcept { return along_; }
    [[nodiscard]] bool is_huge() const noexcept { return huge_; }

    /// Elements in a pack, and the bytes that one such pack of each array comes to.
    [[nodiscard]] std::int64_t pack() const noexcept { return pack_; }
    [[nodiscard]] std::int64_t loaded_bytes() const noexcept;

    /// The stops that add to one output, and those of the outputs. A stop is a pack on the side that has the rows.
    [[nodiscard]] std::int64_t steps() const noexcept { return along_ ? row_side_stops() : other_side_stops(); }
    [[nodiscard]] std::int64_t outputs() const noexcept { return along_ ? other_side_stops() : row_side_stops(); }

    /// Elements of each row that are in no whole pack, and the count of the rows that add to one output.
    [[nodiscard]] std::int64_t loose_in_row() const noexcept { return extents_[0] - packs_in_row() * pack_; }
    [[nodiscard]] std::int64_t rows() const noexcept { return product(1, row_side_axes_); }
    [[nodiscard]] bool is_ragged() const noexcept { return ragged_; }

    /// The extent of an axis of the outputs along which the lead repeats, as a matrix does against several vectors, or
    /// else 1. It is not counted in `outputs`. A work-item takes several layers, and so loads the lead once for all.
    [[nodiscard]] std::int64_t layers() const noexcept { return layered_ ? extents_[axes_ - 1] : 1; }

    /// The same traversal with each row cut into runs of this length, or less at its end. It is not along.
    [[nodiscard]] FoldTraversal in_runs(std::int64_t run) const;

    /// The itinerary has the axes of the side with the rows, then those of the other, and then the layers, if any.
    [[nodiscard]] std::size_t rank() const noexcept { return axes_; }
    [[nodiscard]] std::size_t row_side_axes() const noexcept { return row_side_axes_; }
    [[nodiscard]] Itinerary itinerary() const;

private:
    void choose_pack();
    [[nodiscard]] bool is_loaded(std::size_t strand) const noexcept;
    [[nodiscard]] std::int64_t product(std::size_t first, std::size_t end) const noexcept;
    [[nodiscard]] std::int64_t packs_in_row() const noexcept;
    [[nodiscard]] std::int64_t row_side_stops() const noexcept { return packs_in_row() * rows(); }
    [[nodiscard]] std::int64_t other_side_stops() const noexcept {
        return product(row_side_axes_, axes_ - (layered_ ? 1 : 0));
    }

    FoldShape shape_;
    std::vector<Course> courses_;
    PerAxis extents_{};
    std::size_t axes_ = 0;
    std::size_t row_side_axes_ = 0;
    std::size_t lead_ = 0;
    std::int64_t pack_ = 1;
    bool along_ = true;
    bool ragged_ = false;
    bool layered_ = false;
    bool huge_ = false;
};

}  // namespace yoke::detail
