#include "reference.hpp"

#include <algorithm>
#include <cmath>

namespace reference {
namespace {

constexpr double g = 9.81;

/// `normal` is the index of the momentum across the face.
double wave_speed(const Cell& cell, std::size_t normal) {
    return std::abs(cell[normal] / cell[0]) + std::sqrt(g * cell[0]);
}

Cell rusanov_flux(const Cell& low, const Cell& high, std::size_t normal) {
    const double speed = std::max(wave_speed(low, normal), wave_speed(high, normal));
    Cell flux{};
    for (std::size_t i = 0; i < 3; ++i) {
        flux[i] = (low[i] * low[normal] / low[0] + high[i] * high[normal] / high[0] - speed * (high[i] - low[i])) / 2;
    }
    flux[normal] += g * (low[0] * low[0] + high[0] * high[0]) / 4;
    return flux;
}

struct Grid {
    std::int64_t rows;
    std::int64_t columns;
    bool periodic;
    std::vector<Cell> cells;

    /// Also for the cells just outside.
    [[nodiscard]] Cell at(std::int64_t row, std::int64_t column) const {
        const auto inside = [&](std::int64_t index, std::int64_t count) {
            return periodic ? (index + count) % count : std::clamp<std::int64_t>(index, 0, count - 1);
        };
        Cell cell = cells[static_cast<std::size_t>(inside(row, rows) * columns + inside(column, columns))];
        if (!periodic && inside(column, columns) != column) cell[1] = -cell[1];
        if (!periodic && inside(row, rows) != row) cell[2] = -cell[2];
        return cell;
    }

    [[nodiscard]] Cell stepped(std::int64_t row, std::int64_t column, double ratio) const {
        Cell cell = at(row, column);
        const Cell west = rusanov_flux(at(row, column - 1), cell, 1);
        const Cell east = rusanov_flux(cell, at(row, column + 1), 1);
        const Cell north = rusanov_flux(at(row - 1, column), cell, 2);
        const Cell south = rusanov_flux(cell, at(row + 1, column), 2);
        for (std::size_t i = 0; i < 3; ++i) cell[i] -= ratio * (east[i] - west[i] + south[i] - north[i]);
        return cell;
    }
};

}  // namespace

double stoker_depth(double deep, double shallow, double speed) {
    // Between the rarefaction and the bore, both must give the water the same velocity.
    const auto after_rarefaction = [&](double h) { return 2 * (std::sqrt(g * deep) - std::sqrt(g * h)); };
    const auto behind_bore = [&](double h) { return (h - shallow) * std::sqrt(g * (h + shallow) / (2 * h * shallow)); };
    double low = shallow;
    double high = deep;
    for (int i = 0; i < 60; ++i) {
        const double guess = (low + high) / 2;
        (after_rarefaction(guess) > behind_bore(guess) ? low : high) = guess;
    }
    const double middle = low;
    if (speed > middle * behind_bore(middle) / (middle - shallow)) return shallow;
    const double in_fan = std::pow(2 * std::sqrt(g * deep) - speed, 2) / (9 * g);
    return std::clamp(in_fan, middle, deep);
}

std::vector<Cell> simulate(const yoke::HostArray<float>& depth, double cell_size, double seconds, bool periodic) {
    Grid grid{depth.shape()[0], depth.shape()[1], periodic, {}};
    for (const float h : depth.to_vector()) grid.cells.push_back({h, 0, 0});
    while (seconds > 0) {
        double fastest = 0;
        for (const Cell& cell : grid.cells) fastest = std::max({fastest, wave_speed(cell, 1), wave_speed(cell, 2)});
        const double step = std::min(seconds, 0.45 * cell_size / fastest);
        std::vector<Cell> next;
        for (std::int64_t i = 0; i < depth.size(); ++i) {
            next.push_back(grid.stepped(i / grid.columns, i % grid.columns, step / cell_size));
        }
        grid.cells = next;
        seconds -= step;
    }
    return grid.cells;
}

}  // namespace reference
