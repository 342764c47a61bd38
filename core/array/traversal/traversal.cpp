#include "array/traversal/traversal.hpp"

#include "base/rounding.hpp"
#include "layout/merge.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace yoke::detail {
namespace {

constexpr std::int64_t line_bytes = 128;

// Shorter rows must stay with the next ones in the first array, or their writes would cover parts of sectors.
constexpr std::int64_t least_crossed_row = 16;

// From here on, rows are never folded.
constexpr std::int64_t least_long_row = least_packs_in_ragged_row * word_bytes;

// A work-item holds a pack from each row of its stack in registers.
constexpr std::int64_t max_depth = 4;
constexpr std::int64_t loose_stack_bytes = 32;
constexpr std::int64_t usual_tile_height = 16;

/// Whether its memory runs across the rows, with no gaps.
bool runs_down(const Course& course) {
    return course.strides[0] != 0 && course.strides[1] == 1 && !course.fold_stride && course.alignment != 0;
}

/// A divisor of `count` from half of `wanted` to twice it, or else `count` itself.
std::int64_t divisor_near(std::int64_t count, std::int64_t wanted) {
    if (count <= wanted) return count;
    for (std::int64_t distance = 0; distance <= wanted; ++distance) {
        if (count % (wanted + distance) == 0) return wanted + distance;
        if (2 * distance <= wanted && count % (wanted - distance) == 0) return wanted - distance;
    }
    return count;
}

}  // namespace

Traversal::Traversal(std::span<const Strand> strands) {
    std::vector<Layout> layouts;
    layouts.reserve(strands.size());
    for (const Strand& strand : strands) layouts.push_back(strand.layout);
    merge_axes(layouts);
    const Shape& shape = layouts.front().shape;
    // A lone element is a row too, and needs no kernel of its own.
    axes_ = std::max<std::size_t>(shape.rank(), 1);
    extents_.fill(1);
    std::ranges::reverse_copy(shape, extents_.begin());

    courses_.reserve(strands.size());
    for (std::size_t i = 0; i != strands.size(); ++i) {
        Course& course = courses_.emplace_back(strands[i]);
        course.offset = layouts[i].offset;
        course.strides[0] = 1;
        std::ranges::reverse_copy(layouts[i].strides, course.strides.begin());
        // An array that is the same along a long row takes one register for a whole pack.
        if (course.strides[0] != 0 || extents_[0] < least_long_row)
            element_bytes_ = std::max(element_bytes_, course.element_bytes);
        huge_ = huge_ || strands[i].huge;
    }
    fold_short_rows();
    find_crossing();
    // A tile has room for a pack of every array.
    if (crossed_) element_bytes_ = std::ranges::max(courses_, {}, &Course::element_bytes).element_bytes;
    pack_ = choose_pack();
    depth_ = choose_depth();
    if (depth_ == 1) try_loose_stacks();
    for (Course& course : courses_) course.spacing = choose_spacing(course);
}

/// Rows too short for whole packs are joined, if the first array allows. The arrays that do not are read by elements.
void Traversal::fold_short_rows() {
    const std::int64_t pack = word_bytes / element_bytes_;
    const auto joins = [&](const Course& course) { return course.strides[1] == course.strides[0] * extents_[0]; };
    if (axes_ == 1 || is_multiple(extents_[0], pack) || extents_[0] >= least_packs_in_ragged_row * pack) return;
    if (courses_.front().strides[0] != 1 || !joins(courses_.front())) return;
    const auto drop_second = [](PerAxis& values, std::int64_t neutral) {
        std::shift_left(values.begin() + 1, values.end(), 1);
        values.back() = neutral;
    };
    for (Course& course : courses_) {
        if (!joins(course)) course.fold_stride = course.strides[1];
        drop_second(course.strides, 0);
    }
    fold_ = std::exchange(extents_[0], extents_[0] * extents_[1]);
    drop_second(extents_, 1);
    --axes_;
}

/// An array that lies across the rows would use one element of each cache line. So its own fastest axis comes second,
/// and a work-group's share becomes a tile of the two.
void Traversal::find_crossing() {
    if (extents_[0] < least_crossed_row) return;
    for (const Course& course : courses_) {
        const auto pace = [](std::int64_t stride) { return stride == 0 ? INT64_MAX : std::abs(stride); };
        const auto fastest =
            static_cast<std::size_t>(std::ranges::min_element(course.strides, {}, pace) - course.strides.begin());
        if (fastest == 0 || course.strides[0] == 0) continue;
        std::swap(extents_[1], extents_[fastest]);
        for (Course& each : courses_) std::swap(each.strides[1], each.strides[fastest]);
        crossed_ = true;
        return;
    }
}

std::size_t Traversal::rank() const noexcept {
    const std::size_t axes = axes_ + (crossed_ ? 2 : 0);
    return axes == 1 ? 1 : round_up(axes, 2);
}

std::int64_t Traversal::choose_pack() const {
    const Course& first = courses_.front();
    if (first.strides[0] != 1) return 1;
    std::int64_t pack = std::min(word_bytes / element_bytes_, first.alignment / first.element_bytes);
    // A single row keeps its pack whatever its length, and so its kernel.
    if (axes_ == 1) return pack;
    const auto suits = [&] {
        const bool ragged = !is_multiple(extents_[0], pack) || !first.rows_start_on(pack);
        return !ragged || extents_[0] >= least_packs_in_ragged_row * pack;
    };
    while (!suits()) pack /= 2;
    return pack;
}

/// Whether each element of a row, and those below it in the next `depth - 1` rows, are one aligned word.
bool Traversal::can_turn(const Course& course, std::int64_t depth) const {
    std::int64_t steps = course.offset | course.strides[0] | extents_[1];
    for (std::size_t axis = 2; axis < axes_; ++axis) steps |= course.strides[axis];
    return depth > 1 && runs_down(course) && is_multiple(steps, depth) &&
           course.alignment >= depth * course.element_bytes;
}

std::int64_t Traversal::choose_depth() const {
    // The packs of a stack must lie one above another.
    if (!crossed_ || pack_ == 1 || !courses_.front().rows_start_on(pack_)) return 1;
    const std::int64_t depth = std::min<std::int64_t>(word_bytes / element_bytes_, max_depth);
    return std::ranges::any_of(courses_, [&](const Course& course) { return can_turn(course, depth); }) ? depth : 1;
}

/// Where words cannot be turned, single elements can. Small ones would be too little for a work-item to store.
void Traversal::try_loose_stacks() {
    const std::int64_t depth = std::min(loose_stack_bytes / element_bytes_, power_of_two_below(extents_[1] / 4));
    if (!crossed_ || element_bytes_ < 4 || depth < 2 || std::ranges::none_of(courses_, runs_down)) return;
    pack_ = 1;
    depth_ = depth;
}

Spacing Traversal::choose_spacing(const Course& course) const {
    if (has_loose_stacks() ? runs_down(course) : can_turn(course, depth_)) return Spacing::turned;
    if (course.fold_stride) return Spacing::folded;
    if (course.strides[0] != 1) return course.strides[0] == 0 ? Spacing::repeated : Spacing::strided;
    const std::int64_t bytes = pack_ * course.element_bytes;
    if (course.alignment < bytes) return Spacing::adjacent;
    if (course.rows_start_with(courses_.front(), pack_)) return Spacing::aligned;
    // Shifting reads past both ends of a pack, so every row's ends are slow.
    const bool long_rows = extents_[0] >= 2 * least_packs_in_ragged_row * pack_;
    return course.element_bytes < 4 && bytes >= 8 && long_rows ? Spacing::shifted : Spacing::adjacent;
}

std::int64_t Traversal::tile_width() const noexcept {
    if (has_loose_stacks()) return 32;
    return element_bytes_ < 4 ? 8 : 16;
}

Traversal::Route Traversal::in_words() const {
    // In a long row, whole sub-groups start on a cache line, since a write to part of a sector is slow.
    const std::int64_t line = line_bytes / courses_.front().element_bytes;
    const bool by_lines = courses_.front().strides[0] == 1 && extents_[0] >= 32 * line && depth_ == 1;
    const std::int64_t boundary = by_lines ? line : pack_;
    const bool ragged = !courses_.front().rows_start_on(boundary);
    Cuts cuts{pack_, ragged ? boundary : 1, depth_};
    if (crossed_) {
        cuts.tile_width = tile_width();
        cuts.tile_height = divisor_near(divide_up(extents_[1], depth_), usual_tile_height);
    }
    return lay_out(cuts);
}

Traversal::Route Traversal::in_runs(std::int64_t run) const {
    return lay_out({.pack = std::min(crossed_ ? 32 : run, extents_[0]), .tile_height = extents_[1]});
}

Traversal::Route Traversal::lay_out(const Cuts& cuts) const {
    const std::int64_t packs_in_row = divide_up(extents_[0] + cuts.boundary - 1, cuts.pack);
    const std::int64_t width = crossed_ ? std::min(cuts.tile_width, packs_in_row) : packs_in_row;
    // The first leg gives each array's stride between columns.
    std::array<Leg, max_rank + 2> legs{{{width, cuts.pack, 0, 1}}};
    std::size_t count = 1;
    if (crossed_) {
        legs[count++] = {cuts.tile_height, 0, 1, cuts.pack == 1 ? 1 : cuts.depth};
        legs[count++] = {divide_up(packs_in_row, width), width * cuts.pack};
        legs[count++] = {divide_up(extents_[1], cuts.depth) / cuts.tile_height, 0, 1, cuts.depth * cuts.tile_height};
    }
    for (std::size_t axis = crossed_ ? 2 : 1; axis < axes_; ++axis) legs[count++] = {extents_[axis], 0, axis, 1};
    const std::span<const Leg> used = std::span{legs}.first(rank());

    std::int64_t stops = 1;
    for (const Leg& leg : used) stops *= leg.extent;
    return {{{stops, extents_[0], extents_[1], cuts.boundary - 1, fold_}, used, courses_}, stops, cuts.pack};
}

}  // namespace yoke::detail
