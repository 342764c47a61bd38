#include "array/traversal/fold_traversal.hpp"

#include "array/traversal/sides.hpp"
#include "base/rounding.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>

namespace yoke::detail {
namespace {

// A run of less than a sector would leave a work-item too little in flight.
constexpr std::int64_t least_bytes_along = 32;

// Across the rows, each element of a pack has accumulators of its own, which take registers.
constexpr std::int64_t most_lanes = 8;
constexpr std::int64_t most_state_bytes = 64;

}  // namespace

FoldTraversal::FoldTraversal(std::span<const Strand> strands, const FoldShape& shape)
    : shape_{shape}, courses_(strands.begin(), strands.end()) {
    std::int64_t most_bytes = 0;
    for (std::size_t i = 0; i != strands.size(); ++i) {
        courses_[i].offset = strands[i].layout.offset;
        huge_ = huge_ || strands[i].huge;
        // A counter may be the places that a table is read at.
        const std::int64_t bytes = is_loaded(i) || strands[i].is_counter() ? distinct_bytes(strands[i]) : 0;
        if (bytes > most_bytes) std::tie(lead_, most_bytes) = std::pair{i, bytes};
    }
    const std::vector<Layout> reduced = side_of(strands, shape.reduced, lead_);
    const std::vector<Layout> kept = side_of(strands, ~shape.reduced, lead_);
    const std::int64_t count = element_count(reduced[0].shape);
    huge_ = huge_ || count >= least_huge_count;
    along_ = kept[0].shape.rank() == 0 || (pace_of(reduced[lead_]) <= pace_of(kept[lead_]) &&
                                           count * courses_[lead_].element_bytes >= least_bytes_along);

    row_side_axes_ = add_side(along_ ? reduced : kept, 0, extents_, courses_);
    axes_ = row_side_axes_ + add_side(along_ ? kept : reduced, row_side_axes_, extents_, courses_);
    choose_pack();

    // Merging has put an axis along which the lead repeats outermost.
    layered_ = !ragged_ && !shape.staged && kept[0].shape.rank() > 1 && kept[lead_].strides[0] == 0;
    if (layered_ && !along_) {
        const auto move_last = [&](PerAxis& values) {
            std::rotate(&values[row_side_axes_ - 1], &values[row_side_axes_], values.data() + axes_);
        };
        move_last(extents_);
        for (Course& course : courses_) move_last(course.strides);
        --row_side_axes_;
    }
    for (Course& course : courses_) course.spacing = spacing_beside(course, courses_[lead_], pack_);
}

bool FoldTraversal::is_loaded(std::size_t strand) const noexcept {
    return strand == 0 ? shape_.spreads : strand < shape_.walked;
}

void FoldTraversal::choose_pack() {
    const Course& lead = courses_[lead_];
    if (lead.strides[0] != 1 || lead.alignment == 0) return;
    pack_ = lead.alignment / lead.element_bytes;
    for (std::size_t i = 0; i != courses_.size(); ++i) {
        if (is_loaded(i) && courses_[i].strides[0] != 0)
            pack_ = std::min(pack_, word_bytes / courses_[i].element_bytes);
    }
    if (!along_)
        pack_ = std::min(
            pack_, power_of_two_below(std::clamp<std::int64_t>(most_state_bytes / shape_.state_bytes, 1, most_lanes)));

    const bool may_be_ragged = along_ && !shape_.staged;
    for (; !is_multiple(extents_[0], pack_) || !lead.rows_start_on(pack_); pack_ /= 2) {
        ragged_ = may_be_ragged && extents_[0] >= least_packs_in_ragged_row * pack_;
        if (ragged_) return;
    }
}

std::int64_t FoldTraversal::loaded_bytes() const noexcept {
    std::int64_t bytes = 0;
    for (std::size_t i = 1; i != shape_.walked; ++i)
        bytes += courses_[i].element_bytes * (courses_[i].strides[0] != 0 ? pack_ : 1);
    return std::max(bytes, courses_[lead_].element_bytes * pack_);
}

std::int64_t FoldTraversal::product(std::size_t first, std::size_t end) const noexcept {
    return std::accumulate(extents_.data() + first, extents_.data() + end, std::int64_t{1}, std::multiplies{});
}

/// In a ragged row, as many as are sure to follow the first word boundary.
std::int64_t FoldTraversal::packs_in_row() const noexcept {
    return ragged_ ? (extents_[0] - pack_ + 1) / pack_ : divide_up(extents_[0], pack_);
}

FoldTraversal FoldTraversal::in_runs(std::int64_t run) const {
    FoldTraversal cut = *this;
    cut.pack_ = run;
    return cut;
}

Itinerary FoldTraversal::itinerary() const {
    std::array<Leg, max_rank + 1> legs{{{packs_in_row(), pack_, 0, 1}}};
    for (std::size_t axis = 1; axis != axes_; ++axis) legs[axis] = {extents_[axis], 0, axis, 1};
    return {{steps(), extents_[0]}, std::span{legs}.first(axes_), courses_};
}

}  // namespace yoke::detail
