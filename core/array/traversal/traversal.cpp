#include "array/traversal/traversal.hpp"

#include "base/access.hpp"
#include "base/rounding.hpp"
#include "layout/merge.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

namespace yoke::detail {
namespace {

constexpr std::int64_t word_bytes = 16;
constexpr std::int64_t line_bytes = 128;

// The packs at a row's ends go an element at a time, so a row that has such ends needs this many.
constexpr std::int64_t least_packs_in_ragged_row = 8;

// Shorter rows must stay with the next ones in the first array, or their writes would cover parts of sectors.
constexpr std::int64_t least_crossed_row = 16;

// A work-item holds a pack from each row of its stack in registers.
constexpr std::int64_t max_depth = 4;
constexpr std::int64_t usual_tile_height = 16;

// The count of packs can be twice that of the elements, and must stay below 2^31.
constexpr std::size_t least_huge_count = std::size_t{1} << 30U;

/// A kernel's Divisor: Granlund and Montgomery's constants for dividing by multiplying.
void add_divisor(std::vector<std::int64_t>& words, std::int64_t divisor) {
    __extension__ using Wide = unsigned __int128;
    const auto value = static_cast<std::uint64_t>(divisor);
    const std::uint64_t power = std::bit_ceil(value);
    words.push_back(divisor);
    words.push_back(power == value ? 0 : static_cast<std::int64_t>((Wide{power - value} << 64U) / value));
    words.push_back(std::countr_zero(power));
}

bool is_multiple(std::int64_t value, std::int64_t power_of_two) {
    return (value & (power_of_two - 1)) == 0;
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

Traversal::Traversal(std::span<const Array> arrays) {
    std::vector<Layout> layouts;
    layouts.reserve(arrays.size());
    for (const Array& array : arrays) layouts.push_back(Access::layout(array));
    merge_axes(layouts);
    const Shape& shape = layouts.front().shape;
    // A lone element is a row too, and needs no kernel of its own.
    axes_ = std::max<std::size_t>(shape.rank(), 1);
    extents_.fill(1);
    std::ranges::reverse_copy(shape, extents_.begin());

    strands_.reserve(arrays.size());
    for (std::size_t i = 0; i != arrays.size(); ++i) {
        const Buffer& buffer = arrays[i].buffer();
        const std::size_t size = arrays[i].dtype().size;
        Strand& strand = strands_.emplace_back();
        strand.offset = layouts[i].offset;
        strand.element_bytes = to_int64(size);
        strand.alignment = to_int64(buffer.alignment());
        strand.strides[0] = 1;
        std::ranges::reverse_copy(layouts[i].strides, strand.strides.begin());
        element_bytes_ = std::max(element_bytes_, strand.element_bytes);
        huge_ = huge_ || buffer.size() >= least_huge_count * size;
    }
    fold_short_rows();
    find_crossing();
    pack_ = choose_pack();
    depth_ = choose_depth();
    for (Strand& strand : strands_) strand.spacing = choose_spacing(strand);
}

/// Rows too short for whole packs are joined, if the first array allows. The arrays that do not are read by elements.
void Traversal::fold_short_rows() {
    const std::int64_t pack = word_bytes / element_bytes_;
    const auto joins = [&](const Strand& strand) { return strand.strides[1] == strand.strides[0] * extents_[0]; };
    if (axes_ == 1 || is_multiple(extents_[0], pack) || extents_[0] >= least_packs_in_ragged_row * pack) return;
    if (strands_.front().strides[0] != 1 || !joins(strands_.front())) return;
    const auto drop_second = [](PerAxis& values, std::int64_t neutral) {
        std::shift_left(values.begin() + 1, values.end(), 1);
        values.back() = neutral;
    };
    for (Strand& strand : strands_) {
        if (!joins(strand)) strand.fold_stride = strand.strides[1];
        drop_second(strand.strides, 0);
    }
    fold_ = std::exchange(extents_[0], extents_[0] * extents_[1]);
    drop_second(extents_, 1);
    --axes_;
}

/// An array that lies across the rows would use one element of each cache line. So its own fastest axis comes second,
/// and a work-group's share becomes a tile of the two.
void Traversal::find_crossing() {
    if (extents_[0] < least_crossed_row) return;
    for (const Strand& strand : strands_) {
        const auto pace = [](std::int64_t stride) { return stride == 0 ? INT64_MAX : std::abs(stride); };
        const auto fastest =
            static_cast<std::size_t>(std::ranges::min_element(strand.strides, {}, pace) - strand.strides.begin());
        if (fastest == 0 || strand.strides[0] == 0) continue;
        std::swap(extents_[1], extents_[fastest]);
        for (Strand& each : strands_) std::swap(each.strides[1], each.strides[fastest]);
        crossed_ = true;
        return;
    }
}

std::size_t Traversal::rank() const noexcept {
    const std::size_t axes = axes_ + (crossed_ ? 2 : 0);
    return axes == 1 ? 1 : round_up(axes, 2);
}

/// Whether each row starts as far past a multiple in one array as in the other.
bool Traversal::rows_start_together(const Strand& strand, const Strand& other, std::int64_t multiple) const {
    std::int64_t differences = strand.offset - other.offset;
    for (std::size_t axis = 1; axis < axes_; ++axis) differences |= strand.strides[axis] - other.strides[axis];
    return is_multiple(differences, multiple);
}

std::int64_t Traversal::choose_pack() const {
    const Strand& first = strands_.front();
    if (first.strides[0] != 1) return 1;
    std::int64_t pack = std::min(word_bytes / element_bytes_, first.alignment / first.element_bytes);
    // A single row keeps its pack whatever its length, and so its kernel.
    if (axes_ == 1) return pack;
    const auto suits = [&] {
        const bool ragged = !is_multiple(extents_[0], pack) || !rows_start_together(first, {}, pack);
        return !ragged || extents_[0] >= least_packs_in_ragged_row * pack;
    };
    while (!suits()) pack /= 2;
    return pack;
}

/// Whether each element of a row, and those below it in the next `depth - 1` rows, are one aligned word.
bool Traversal::can_turn(const Strand& strand, std::int64_t depth) const {
    std::int64_t steps = strand.offset | strand.strides[0] | extents_[1];
    for (std::size_t axis = 2; axis < axes_; ++axis) steps |= strand.strides[axis];
    return depth > 1 && strand.strides[0] != 0 && strand.strides[1] == 1 && !strand.fold_stride &&
           is_multiple(steps, depth) && strand.alignment >= depth * strand.element_bytes;
}

std::int64_t Traversal::choose_depth() const {
    // The packs of a stack must lie one above another.
    if (!crossed_ || pack_ == 1 || !rows_start_together(strands_.front(), {}, pack_)) return 1;
    const std::int64_t depth = std::min<std::int64_t>(word_bytes / element_bytes_, max_depth);
    return std::ranges::any_of(strands_, [&](const Strand& strand) { return can_turn(strand, depth); }) ? depth : 1;
}

Spacing Traversal::choose_spacing(const Strand& strand) const {
    if (can_turn(strand, depth_)) return Spacing::turned;
    if (strand.fold_stride) return Spacing::folded;
    if (strand.strides[0] != 1) return strand.strides[0] == 0 ? Spacing::repeated : Spacing::strided;
    const std::int64_t bytes = pack_ * strand.element_bytes;
    if (strand.alignment < bytes) return Spacing::adjacent;
    if (rows_start_together(strand, strands_.front(), pack_)) return Spacing::aligned;
    // Shifting reads past both ends of a pack, so every row's ends are slow.
    const bool long_rows = extents_[0] >= 2 * least_packs_in_ragged_row * pack_;
    return strand.element_bytes < 4 && bytes >= 8 && long_rows ? Spacing::shifted : Spacing::adjacent;
}

std::int64_t Traversal::tile_width() const noexcept {
    return element_bytes_ < 4 ? 8 : 16;
}

Itinerary Traversal::in_words() const {
    // In a long row, whole sub-groups start on a cache line, since a write to part of a sector is slow.
    const std::int64_t line = line_bytes / strands_.front().element_bytes;
    const bool by_lines = strands_.front().strides[0] == 1 && extents_[0] >= 32 * line && depth_ == 1;
    const std::int64_t boundary = by_lines ? line : pack_;
    const bool ragged = !rows_start_together(strands_.front(), {}, boundary);
    Cuts cuts{pack_, ragged ? boundary : 1, depth_};
    if (crossed_) {
        cuts.tile_width = tile_width();
        cuts.tile_height = divisor_near(extents_[1] / depth_, usual_tile_height);
    }
    return lay_out(cuts);
}

Itinerary Traversal::in_runs(std::int64_t run) const {
    return lay_out({.pack = std::min(crossed_ ? 32 : run, extents_[0]), .tile_height = extents_[1]});
}

Itinerary Traversal::lay_out(const Cuts& cuts) const {
    /// One axis of the itinerary. A step along it is `columns` along the row, or `rows` along the traversal's `axis`.
    struct Leg {
        std::int64_t extent = 1;
        std::int64_t columns = 0;
        std::size_t axis = 0;
        std::int64_t rows = 0;
    };
    const std::int64_t packs_in_row = divide_up(extents_[0] + cuts.boundary - 1, cuts.pack);
    const std::int64_t width = crossed_ ? std::min(cuts.tile_width, packs_in_row) : packs_in_row;
    // The first leg gives each array's stride between columns.
    std::array<Leg, max_rank + 2> legs{{{width, cuts.pack, 0, 1}}};
    std::size_t count = 1;
    if (crossed_) {
        legs[count++] = {cuts.tile_height, 0, 1, cuts.depth};
        legs[count++] = {divide_up(packs_in_row, width), width * cuts.pack};
        legs[count++] = {extents_[1] / cuts.depth / cuts.tile_height, 0, 1, cuts.depth * cuts.tile_height};
    }
    for (std::size_t axis = crossed_ ? 2 : 1; axis < axes_; ++axis) legs[count++] = {extents_[axis], 0, axis, 1};
    const std::span<const Leg> used = std::span{legs}.first(rank());

    Itinerary itinerary{{}, 1, cuts.pack};
    for (const Leg& leg : used) itinerary.stops *= leg.extent;
    std::vector<std::int64_t>& words = itinerary.words;
    words.reserve(itinerary_words());
    words.assign({itinerary.stops, extents_[0], cuts.boundary - 1});
    add_divisor(words, fold_);
    for (const Leg& leg : used) {
        add_divisor(words, leg.extent);
        words.push_back(leg.columns);
    }
    for (const Strand& strand : strands_) {
        words.push_back(strand.offset);
        words.push_back(strand.fold_stride.value_or(0));
        for (const Leg& leg : used) words.push_back(leg.rows * strand.strides[leg.axis]);
    }
    return itinerary;
}

}  // namespace yoke::detail
