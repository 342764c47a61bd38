#include "transpose_tiling.hpp"

#include <algorithm>
#include <bit>

namespace yoke::inline v1::kernels {
namespace {

// The band that spans any matrix, so that consecutive work-groups write consecutive parts of the destination.
constexpr std::int64_t whole_height = 1 << 20;

// Past this a work-item's blocks crowd out other work-items' registers.
constexpr std::int64_t max_bytes_per_work_item = 256;

// What CUDA allows a kernel to declare.
constexpr std::int64_t max_static_local_memory = 48 << 10;

constexpr std::int64_t thin_side = 32;

std::int64_t round_up_to_power_of_two(std::int64_t value) {
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(value)));
}

}  // namespace

Defines Tiling::defines() const {
    Defines defines{{"TILE_ROWS", rows}, {"TILE_COLS", cols}};
    if (group != 1) defines.insert({{"PACK", pack}, {"GROUP", group}, {"BAND", band}});
    return defines;
}

TransposeShape::TransposeShape(const Array& src, const Array& dest)
    : device_{src.buffer().context().device().info()},
      rows_{src.shape()[0]},
      cols_{src.shape()[1]},
      element_{static_cast<std::int64_t>(src.dtype().size)},
      buffer_alignment_{static_cast<std::int64_t>(std::min(src.buffer().alignment(), dest.buffer().alignment()))} {
    const std::int64_t bits = src.offset() | src.strides()[0] | dest.offset() | dest.strides()[0] | 16;
    row_alignment_ = bits & -bits;
}

bool TransposeShape::is_valid(const Tiling& tiling) const {
    const std::int64_t word = tiling.pack * element_;
    const std::int64_t blocks = tiling.rows / tiling.pack * (tiling.cols / tiling.pack);
    const std::int64_t local_memory = tiling.cols * (tiling.rows / tiling.pack | 1) * word;
    // Words are spliced as 32- or 64-bit integers, and the first `pack` lanes of a row write its ends.
    const bool can_shift = element_ <= 2 && (word == 4 || word == 8) && tiling.rows >= tiling.pack * tiling.pack;
    return word <= buffer_alignment_ && (!shifted(tiling.pack) || can_shift) && blocks >= tiling.group &&
           blocks / tiling.group * tiling.pack * word <= max_bytes_per_work_item &&
           tiling.group <= device_.limits.work_group_size &&
           local_memory <= std::min(max_static_local_memory, static_cast<std::int64_t>(device_.limits.local_memory));
}

/// A tile as narrow as the matrix, and long enough to keep a work-group busy.
Tiling TransposeShape::thin_tiling() const {
    const std::int64_t side = round_up_to_power_of_two(std::min(rows_, cols_));
    const std::int64_t length = (element_ <= 4 ? 4096 : 1024) / side;
    return {rows_ <= cols_ ? side : length, rows_ <= cols_ ? length : side, 1, 256, whole_height};
}

Tiling TransposeShape::default_tiling() const {
    if (device_.kind == DeviceKind::cpu) return {.rows = 64, .cols = 64};
    std::vector<Tiling> preferred;
    if (std::min(rows_, cols_) <= thin_side) preferred.push_back(thin_tiling());
    if (element_ == 1) preferred.push_back({128, 128, 4, 256, whole_height});
    if (element_ == 2) preferred.push_back({128, 64, 2, 256, whole_height});
    if (element_ <= 8) preferred.push_back({64, 64, 1, 256, whole_height});
    preferred.push_back({32, 32, 1, 256, whole_height});
    preferred.push_back({16, 16, 1, 64, whole_height});
    const auto valid = std::ranges::find_if(preferred, [this](const Tiling& tiling) { return is_valid(tiling); });
    return valid != preferred.end() ? *valid : Tiling{.rows = 16, .cols = 16};
}

std::vector<Tiling> TransposeShape::tilings() const {
    std::vector<Tiling> found{default_tiling()};
    const auto add = [&](const Tiling& tiling) {
        if (std::ranges::count(found, tiling) == 0 && (tiling.group == 1 || is_valid(tiling))) found.push_back(tiling);
    };
    const std::int64_t widest_pack = std::min<std::int64_t>(16 / element_, 8);
    const std::int64_t narrowest_pack = std::max<std::int64_t>(4 / element_, 1);
    if (device_.kind == DeviceKind::cpu) {
        for (const std::int64_t side : {16, 32, 128}) add({.rows = side, .cols = side});
        add({.rows = 256, .cols = 16});
        // Some CPU drivers vectorise across work-items well enough for the GPU's kernel to win.
        add({32, 32, narrowest_pack, 16, 2});
        add({64, 32, widest_pack, 32, whole_height});
        return found;
    }
    if (std::min(rows_, cols_) <= thin_side) add(thin_tiling());
    // A row of a tile is 128 to 1024 bytes long.
    for (std::int64_t rows = 128 / element_; rows * element_ <= 1024; rows *= 2) {
        for (std::int64_t cols = 128 / element_; cols * element_ <= 1024; cols *= 2) {
            if (rows * cols * element_ < 8192) continue;
            for (std::int64_t pack = narrowest_pack; pack <= widest_pack; pack *= 2) {
                for (const std::int64_t group : {256, 512}) {
                    for (const std::int64_t band : {std::int64_t{32}, whole_height}) add({rows, cols, pack, group, band});
                }
            }
        }
    }
    return found;
}

}  // namespace yoke::inline v1::kernels
