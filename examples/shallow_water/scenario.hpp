// The depth of the still water that a run starts from.
#pragma once

#include "water.hpp"

#include <string>

namespace water {

enum class Scenario : std::uint8_t {
    dam_break,  ///< 2 m in the left half, and 1 m in the right.
    drop,       ///< 1 m, with a mound of 2 m more away from the centre.
    choppy,     ///< From 1 to 2 m, at random from cell to cell.
};

/// A tile of a built-in scenario. A cell's depth does not depend on how the grid is divided.
yoke::HostArray<float> make_depth(Scenario scenario, const yoke::Shape& grid, const Tile& tile);

/// The depths in a .npy file. Throws, naming the file and the cause, unless the solver can start from them.
yoke::HostArray<float> load_depth(const std::string& path);

/// The sum of a contiguous field.
double total(const yoke::HostArray<float>& field);

}  // namespace water
