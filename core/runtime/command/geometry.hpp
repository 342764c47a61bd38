// Checking a grid against a kernel and its device.
#pragma once

#include "backend/queue.hpp"
#include "runtime/program/program_state.hpp"

#include <yoke/launch.hpp>

namespace yoke::detail {

/// A launch with no arguments yet, whose group counts may be 0. Throws InvalidArgument.
backend::Launch check_geometry(const Grid& grid, const LoadedKernel& kernel, const DeviceLimits& limits);

}  // namespace yoke::detail
