// The grid, a rank's part of it, and the water on that part.
#pragma once

#include <yoke/halo_array.hpp>

#include <array>
#include <cstdint>

namespace water {

inline constexpr float gravity = 9.81F;
inline constexpr std::int64_t max_side = 100'000;

/// Rows are padded to whole cache lines of this many cells, which also aligns the kernel's vectors.
inline constexpr std::int64_t line_cells = 32;

/// Rows run along x, and the cells are square.
struct Basin {
    yoke::Shape shape;
    double cell_size = 1;  ///< In metres.
    bool periodic = false;
};

/// What lies past a side of a tile: a wall, the tile's own far side, or another rank's tile.
enum class Border : std::uint8_t { wall, wrap, rank };

struct Tile {
    yoke::Shape first;  ///< The basin's row and column of its first cell.
    yoke::Shape shape;
    std::array<Border, 4> borders{};  ///< Top, bottom, left and right.

    /// Its part of a field of the whole basin.
    [[nodiscard]] yoke::HostArray<float> of(const yoke::HostArray<float>& field) const {
        return field.view(yoke::Slice{first[0], first[0] + shape[0]}, yoke::Slice{first[1], first[1] + shape[1]});
    }
};

/// The depth in metres, and its products with the velocity along x and y. It starts dry.
struct Water {
    Water(const yoke::CommandQueue& queue, const yoke::Shape& shape)
        : h{queue, shape, {1, 1}, padded(shape)},
          hu{queue, shape, {1, 1}, padded(shape)},
          hv{queue, shape, {1, 1}, padded(shape)} {}

    static yoke::ArrayOptions padded(const yoke::Shape& shape) {
        return {.padded_shape = {shape[0] + 2, (shape[1] + 2 + line_cells - 1) / line_cells * line_cells}};
    }

    yoke::HaloArray<float> h;
    yoke::HaloArray<float> hu;
    yoke::HaloArray<float> hv;
};

}  // namespace water
