// Charts as inline SVG. They are laid out in percentages, so they fill any width while their text keeps its size.
#pragma once

#include "report/analysis.hpp"
#include "report/axis.hpp"

#include <span>
#include <string>

namespace yoke::tool {

/// Dots for the trials that worked, and a line for the best so far. The ranking must not be empty.
std::string progress_chart(std::span<const TuningTrial> trials, const Ranking& ranking);

/// A row for each value, from its best time to its median.
std::string effect_chart(const ParameterEffect& effect, const RuntimeAxis& runtime);

}  // namespace yoke::tool
