#include "scenario.hpp"

#include <yoke/npy.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace water {
namespace {

constexpr float max_depth = 1e5F;

/// From 0 up to 1, and the same for the same index.
double noise(std::int64_t index) {
    auto bits = static_cast<std::uint64_t>(index) + 1;
    for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 29U)) * 0x9e3779b97f4a7c15U;
    return static_cast<double>(bits >> 40U) * 0x1p-24;
}

double depth_at(Scenario scenario, const yoke::Shape& grid, std::int64_t row, std::int64_t column) {
    const auto height = static_cast<double>(grid[0]);
    const auto width = static_cast<double>(grid[1]);
    const double y = static_cast<double>(row) + 0.5;
    const double x = static_cast<double>(column) + 0.5;
    if (scenario == Scenario::dam_break) return 1 + std::clamp(width / 2 - x + 0.5, 0.0, 1.0);
    if (scenario == Scenario::choppy) return 1 + noise(row * grid[1] + column);
    const double radii = std::hypot(x - 0.3 * width, y - 0.4 * height) / (0.05 * std::max(width, height));
    return 1 + 2 * std::exp(-radii * radii);
}

}  // namespace

yoke::HostArray<float> make_depth(Scenario scenario, const yoke::Shape& grid, const Tile& tile) {
    const yoke::HostArray<float> depth{tile.shape};
    float* cell = depth.data();
    for (std::int64_t row = 0; row < tile.shape[0]; ++row) {
        for (std::int64_t column = 0; column < tile.shape[1]; ++column) {
            *cell++ = static_cast<float>(depth_at(scenario, grid, tile.first[0] + row, tile.first[1] + column));
        }
    }
    return depth;
}

yoke::HostArray<float> load_depth(const std::string& path) {
    const yoke::HostArray<float> depth = yoke::load_npy<float>(path);
    const yoke::Shape& shape = depth.shape();
    if (shape.rank() != 2 || depth.size() == 0 || std::max(shape[0], shape[1]) > max_side) {
        throw std::invalid_argument{fmt::format("{} has the shape {}, but depths need 2 axes of 1 to {} cells", path,
                                                shape.to_string(), max_side)};
    }
    for (std::int64_t i = 0; i < depth.size(); ++i) {
        const float value = depth.data()[i];
        if (value >= 0 && value <= max_depth) continue;
        throw std::invalid_argument{fmt::format("{} has the depth {} in row {}, column {}, which is not from 0 to {} m",
                                                path, value, i / shape[1], i % shape[1], max_depth)};
    }
    return depth;
}

double total(const yoke::HostArray<float>& field) {
    return std::accumulate(field.data(), field.data() + field.size(), 0.0);
}

}  // namespace water
