#include "transpose/tiling.hpp"

#include "array/aliasing.hpp"
#include "base/rounding.hpp"
#include "runtime/program/own_kernels.hpp"

#include <algorithm>

namespace yoke::kernels {
namespace {

// The unit in which a GPU writes memory.
constexpr std::int64_t sector_bytes = 32;

// Past this a work-item's blocks crowd out other work-items' registers.
constexpr std::int64_t max_bytes_per_work_item = 256;

// What CUDA allows a kernel to declare.
constexpr std::int64_t max_static_local_memory = 48 << 10;

constexpr std::int64_t thin_side = 32;

}  // namespace

Tiling Tiling::from(const Config& config) {
    const auto get = [&](std::string_view name) { return config.get<std::int64_t>(name); };
    return {get("TILE_ROWS"), get("TILE_COLS"), get("PACK"), get("GROUP"), get("OVERLAP")};
}

Config Tiling::config() const {
    return {{"TILE_ROWS", rows}, {"TILE_COLS", cols}, {"PACK", pack}, {"GROUP", group}, {"OVERLAP", overlap}};
}

TransposeShape::TransposeShape(const Array& src, const Array& dest)
    : device_{src.buffer().context().device().info()},
      in_place_{detail::same_elements(src, dest)},
      rows_{src.shape()[0]},
      cols_{src.shape()[1]},
      element_{static_cast<std::int64_t>(src.dtype().size)},
      buffer_alignment_{static_cast<std::int64_t>(std::min(src.buffer().alignment(), dest.buffer().alignment()))} {
    const std::int64_t bits = src.offset() | src.strides()[0] | dest.offset() | dest.strides()[0] | 16;
    row_alignment_ = bits & -bits;
    // Tiles that overlapped in place would overwrite each other's sources.
    overlap_ =
        in_place_ || (dest.offset() | dest.strides()[0]) * element_ % sector_bytes == 0 ? 0 : sector_bytes / element_;
}

Config TransposeShape::key() const {
    const auto size_class = [](std::int64_t side) {
        if (side <= thin_side) return std::to_string(power_of_two_above(side));
        return std::string{side < 1024 ? "medium" : "large"};
    };
    return {{"element", element_},
            {"rows", size_class(rows_)},
            {"cols", size_class(cols_)},
            {"alignment", std::min(row_alignment_ * element_, buffer_alignment_)},
            {"buffer_alignment", buffer_alignment_},
            {"whole_sectors", overlap_ == 0},
            {"in_place", in_place_}};
}

bool TransposeShape::is_valid(const Tiling& tiling, std::int64_t largest_group) const {
    const std::int64_t word = tiling.pack * element_;
    const std::int64_t blocks = tiling.rows / tiling.pack * (tiling.cols / tiling.pack);
    const std::int64_t local_memory = (in_place_ ? 2 : 1) * tiling.cols * (tiling.rows / tiling.pack | 1) * word;
    if (in_place_ && (tiling.rows != tiling.cols || tiling.overlap != 0)) return false;
    const std::int64_t loads = blocks / tiling.group * tiling.pack;
    if (detail::has_few_registers(device_) && (loads > 16 || loads * tiling.pack > 64)) return false;
    // Words are spliced as 32- or 64-bit integers.
    const bool can_shift = element_ <= 2 && (word == 4 || word == 8) && tiling.overlap >= tiling.pack;
    return word <= buffer_alignment_ && (!shifted(tiling.pack) || can_shift) && blocks >= tiling.group &&
           tiling.rows >= 2 * tiling.overlap && loads * word <= max_bytes_per_work_item &&
           tiling.group <= largest_group &&
           local_memory <= std::min(max_static_local_memory, static_cast<std::int64_t>(device_.limits.local_memory));
}

/// A tile as narrow as the matrix, and long enough to keep a work-group busy.
Tiling TransposeShape::thin_tiling() const {
    const std::int64_t side = power_of_two_above(std::min(rows_, cols_));
    const std::int64_t length = std::min<std::int64_t>(16384 / element_, 8192) / side;
    const std::int64_t pack = std::clamp<std::int64_t>(4 / element_, 1, std::min(row_alignment_, side));
    return {rows_ <= cols_ ? side : length, rows_ <= cols_ ? length : side, pack, 256};
}

/// Within a percent or two of the best on Hopper GPUs, on both backends.
Tiling TransposeShape::wide_tiling() const {
    const bool aligned = overlap_ == 0 && row_alignment_ * element_ >= 4;
    switch (element_) {
        case 1: return aligned ? Tiling{64, 256, 4, 256} : Tiling{256, 128, 8, 256, sector_bytes};
        case 2: return aligned ? Tiling{64, 128, 2, 512} : Tiling{128, 64, 4, 512, sector_bytes / 2};
        case 4:
            if (overlap_ == 0 && row_alignment_ >= 4) return {64, 64, 4, 256};
            return {64, cols_ < 1024 ? 64 : 128, 1, 256, overlap_};
        case 8: return {32, 64, 1, 512, overlap_};
        default: return {32, 32, 1, 512, overlap_};
    }
}

Tiling TransposeShape::in_place_tiling() const {
    const std::int64_t pack = std::clamp<std::int64_t>(std::min<std::int64_t>(8 / element_, 4), 1, row_alignment_);
    const std::int64_t side = element_ >= 8 ? 32 : (element_ == 1 && pack == 4 ? 128 : 64);
    return {side, side, pack, 256};
}

Tiling TransposeShape::default_tiling(std::int64_t largest_group) const {
    if (detail::prefers_long_loops(device_)) return {.rows = 64, .cols = 64};
    std::vector wanted{in_place_ ? in_place_tiling() : wide_tiling(), Tiling{32, 32, 1, 256},
                       Tiling{16, 16, 1, std::min<std::int64_t>(64, largest_group)}};
    if (std::min(rows_, cols_) <= thin_side) wanted.insert(wanted.begin(), thin_tiling());
    for (Tiling tiling : wanted) {
        if (is_valid(tiling, largest_group)) return tiling;
        // Shared among more work-items, the tile takes fewer registers from each.
        tiling.group *= 2;
        if (is_valid(tiling, largest_group)) return tiling;
    }
    return {.rows = 16, .cols = 16};
}

std::vector<Tiling> TransposeShape::tilings(std::int64_t largest_group) const {
    std::vector<Tiling> found{default_tiling(largest_group)};
    const auto add = [&](const Tiling& tiling) {
        if (std::ranges::count(found, tiling) == 0 && (tiling.group == 1 || is_valid(tiling, largest_group)))
            found.push_back(tiling);
    };
    const std::int64_t widest_pack = std::min<std::int64_t>(16 / element_, 8);
    const std::int64_t narrowest_pack = std::max<std::int64_t>(4 / element_, 1);
    const auto overlap_for = [this](std::int64_t pack) { return shifted(pack) ? sector_bytes / element_ : overlap_; };
    if (detail::prefers_long_loops(device_)) {
        for (const std::int64_t side : {16, 32, 128}) add({.rows = side, .cols = side});
        add({.rows = 256, .cols = 16});
        // Some CPU drivers vectorise across work-items well enough for the GPU's kernel to win.
        add({64, 32, narrowest_pack, 16, overlap_for(narrowest_pack)});
        add({32, 32, 1, 16});
        add({128, 32, widest_pack, 32, overlap_for(widest_pack)});
        return found;
    }
    if (std::min(rows_, cols_) <= thin_side) add(thin_tiling());
    // A row of a tile is 128 to 1024 bytes long.
    for (std::int64_t rows = 128 / element_; rows * element_ <= 1024; rows *= 2) {
        for (std::int64_t cols = 128 / element_; cols * element_ <= 1024; cols *= 2) {
            if (rows * cols * element_ < 8192) continue;
            for (std::int64_t pack = narrowest_pack; pack <= widest_pack; pack *= 2) {
                for (const std::int64_t group : {256, 512, 1024}) add({rows, cols, pack, group, overlap_for(pack)});
            }
        }
    }
    return found;
}

}  // namespace yoke::kernels
