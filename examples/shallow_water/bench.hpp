// Timing a step against the device's memory.
#pragma once

#include "ranks.hpp"

namespace water {

/// Prints the time of a whole step and its share of the copy rate: for the default configuration, and with `tune` for
/// the winner too. It needs a rank on its own.
void bench(Ranks& ranks, const yoke::Context& context, const Basin& basin, const Tile& tile, bool tune);

}  // namespace water
