// What the solver is held against, on the host and in double precision.
#pragma once

#include <yoke/host_array.hpp>

#include <array>
#include <vector>

namespace reference {

/// Stoker's exact depth at x / t = `speed` after a dam at x = 0 breaks, with deep water on the left.
double stoker_depth(double deep, double shallow, double speed);

/// h, hu and hv.
using Cell = std::array<double, 3>;

/// The same scheme as the solver's, written plainly. The cells are in row-major order.
std::vector<Cell> simulate(const yoke::HostArray<float>& depth, double cell_size, double seconds, bool periodic);

}  // namespace reference
