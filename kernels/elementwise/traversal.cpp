#include "elementwise/traversal.hpp"

#include "support/arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <utility>

namespace yoke::kernels {
namespace {

constexpr std::int64_t word_bytes = 16;
constexpr std::int64_t line_bytes = 128;

// The packs at a row's ends go an element at a time, so a row that has such ends needs this many.
constexpr std::int64_t least_packs_in_ragged_row = 8;

// The count of packs can be twice that of the elements, and must stay below 2^31.
constexpr std::size_t least_huge_count = std::size_t{1} << 30U;

/// A kernel's Divisor: Granlund and Montgomery's constants for dividing by multiplying.
void add_divisor(std::vector<std::int64_t>& words, std::int64_t divisor) {
    __extension__ using Wide = unsigned __int128;
    const auto value = static_cast<std::uint64_t>(divisor);
    const std::uint64_t power = std::bit_ceil(value);
    words.insert(words.end(),
                 {divisor, static_cast<std::int64_t>((Wide{power - value} << 64U) / value), std::countr_zero(power)});
}

}  // namespace

Traversal::Traversal(std::span<const Array> arrays) {
    tracks_.reserve(arrays.size());
    for (const Array& array : arrays) {
        const Track& track =
            tracks_.emplace_back(Track{.offset = array.offset(),
                                       .element_bytes = static_cast<std::int64_t>(array.dtype().size),
                                       .alignment = static_cast<std::int64_t>(array.buffer().alignment())});
        element_bytes_ = std::max(element_bytes_, track.element_bytes);
        huge_ = huge_ || array.buffer().size() / array.dtype().size >= least_huge_count;
    }

    const Array& first = arrays.front();
    std::array<std::size_t, max_rank> order{};
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t axis) {
        return axis < first.rank() && first.shape()[axis] > 1 ? std::abs(first.strides()[axis]) : INT64_MAX;
    });
    extents_.fill(1);
    for (const std::size_t axis : order) {
        if (axis < first.rank() && first.shape()[axis] > 1) add_axis(arrays, axis);
    }
    if (axes_ == 0) {
        // A lone element is a row too, and needs no kernel of its own.
        for (Track& track : tracks_) track.strides[0] = 1;
        axes_ = 1;
    }

    fold_short_rows();
    find_crossing();
    pack_ = choose_pack();
    for (Track& track : tracks_) track.access = choose_access(track);
}

/// Turns the axis so that the first array goes forwards, and merges it into the last if it only continues that.
void Traversal::add_axis(std::span<const Array> arrays, std::size_t axis) {
    const std::int64_t extent = arrays.front().shape()[axis];
    const bool backwards = arrays.front().strides()[axis] < 0;
    bool continues = axes_ != 0;
    for (std::size_t i = 0; i != tracks_.size(); ++i) {
        Track& track = tracks_[i];
        const std::int64_t stride = arrays[i].strides()[axis];
        if (backwards) track.offset += (extent - 1) * stride;
        track.strides[axes_] = backwards ? -stride : stride;
        continues = continues && track.strides[axes_] == track.strides[axes_ - 1] * extents_[axes_ - 1];
    }
    if (continues) {
        for (Track& track : tracks_) track.strides[axes_] = 0;
        extents_[axes_ - 1] *= extent;
    } else {
        extents_[axes_++] = extent;
    }
}

/// Rows too short for whole packs are joined, if the first array allows. The arrays that do not are read by elements.
void Traversal::fold_short_rows() {
    const std::int64_t pack = word_bytes / element_bytes_;
    const auto joins = [&](const Track& track) { return track.strides[1] == track.strides[0] * extents_[0]; };
    if (axes_ == 1 || extents_[0] % pack == 0 || extents_[0] >= least_packs_in_ragged_row * pack) return;
    if (tracks_.front().strides[0] != 1 || !joins(tracks_.front())) return;
    const auto drop_second = [](PerAxis& values, std::int64_t neutral) {
        std::shift_left(values.begin() + 1, values.end(), 1);
        values.back() = neutral;
    };
    for (Track& track : tracks_) {
        if (!joins(track)) track.fold_stride = track.strides[1];
        drop_second(track.strides, 0);
    }
    fold_ = std::exchange(extents_[0], extents_[0] * extents_[1]);
    drop_second(extents_, 1);
    --axes_;
}

/// An array that lies across the rows would use one element of each cache line. So its own fastest axis comes second,
/// and the rows are cut into strips, which makes each work-group's share a tile.
void Traversal::find_crossing() {
    if (axes_ == max_rank || extents_[0] < 64) return;
    for (const Track& track : tracks_) {
        const auto pace = [](std::int64_t stride) { return stride == 0 ? INT64_MAX : std::abs(stride); };
        const auto fastest =
            static_cast<std::size_t>(std::ranges::min_element(track.strides, {}, pace) - track.strides.begin());
        if (fastest == 0 || track.strides[0] == 0) continue;
        std::swap(extents_[1], extents_[fastest]);
        for (Track& each : tracks_) std::swap(each.strides[1], each.strides[fastest]);
        crossed_ = true;
        return;
    }
}

std::size_t Traversal::rank() const noexcept {
    return std::bit_ceil(axes_ + (crossed_ ? 1 : 0));
}

/// Whether each row starts as far past a multiple in one array as in the other.
bool Traversal::rows_start_together(const Track& track, const Track& other, std::int64_t multiple) const {
    std::int64_t differences = track.offset - other.offset;
    for (std::size_t axis = 1; axis < axes_; ++axis) differences |= track.strides[axis] - other.strides[axis];
    return differences % multiple == 0;
}

std::int64_t Traversal::choose_pack() const {
    const Track& first = tracks_.front();
    if (first.strides[0] != 1) return 1;
    std::int64_t pack = std::min(word_bytes / element_bytes_, first.alignment / first.element_bytes);
    // A single row keeps its pack whatever its length, and so its kernel.
    const auto suits = [&] {
        const bool ragged = extents_[0] % pack != 0 || !rows_start_together(first, {}, pack);
        return axes_ == 1 || !ragged || extents_[0] >= least_packs_in_ragged_row * pack;
    };
    while (!suits()) pack /= 2;
    return pack;
}

Access Traversal::choose_access(const Track& track) const {
    if (track.fold_stride) return Access::folded;
    if (track.strides[0] != 1) return track.strides[0] == 0 ? Access::repeated : Access::strided;
    const std::int64_t bytes = pack_ * track.element_bytes;
    if (track.alignment < bytes) return Access::adjacent;
    if (rows_start_together(track, tracks_.front(), pack_)) return Access::aligned;
    // Shifting reads past both ends of a pack, so every row's ends are slow.
    const bool long_rows = extents_[0] >= 2 * least_packs_in_ragged_row * pack_;
    return track.element_bytes < 4 && bytes >= 8 && long_rows ? Access::shifted : Access::adjacent;
}

Traversal::Layout Traversal::in_words() const {
    // In a long row, whole sub-groups start on a cache line, since a write to part of a sector is slow.
    const std::int64_t line = line_bytes / tracks_.front().element_bytes;
    const std::int64_t boundary = tracks_.front().strides[0] == 1 && extents_[0] >= 32 * line ? line : pack_;
    const bool ragged = !rows_start_together(tracks_.front(), {}, boundary);
    return lay_out(pack_, ragged ? boundary : 1, std::max<std::int64_t>(8, 32 / pack_));
}

Traversal::Layout Traversal::in_runs(std::int64_t run) const {
    return lay_out(std::min(crossed_ ? 32 : run, extents_[0]), 1, 1);
}

/// A row's first pack starts at the `boundary` before it. If rows are cut into strips, those are `strip` packs wide.
Traversal::Layout Traversal::lay_out(std::int64_t pack, std::int64_t boundary, std::int64_t strip) const {
    const std::int64_t packs_in_row = divide_up(extents_[0] + boundary - 1, pack);
    PerAxis extents = extents_;
    PerAxis column_steps{pack};
    extents[0] = packs_in_row;
    if (crossed_) {
        extents[0] = strip;
        extents[axes_] = divide_up(packs_in_row, strip);
        column_steps[axes_] = strip * pack;
    }

    const std::size_t axes = rank();
    Layout layout{{}, std::reduce(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies{}), pack};
    std::vector<std::int64_t>& words = layout.words;
    words.reserve(layout_words());
    words.assign({layout.packs, extents_[0], boundary - 1});
    add_divisor(words, fold_);
    for (std::size_t axis = 0; axis != axes; ++axis) {
        add_divisor(words, extents[axis]);
        words.push_back(column_steps[axis]);
    }
    for (const Track& track : tracks_) {
        words.insert(words.end(), {track.offset, track.fold_stride.value_or(0)});
        words.insert(words.end(), track.strides.begin(), track.strides.begin() + axes);
    }
    return layout;
}

}  // namespace yoke::kernels
