// NVRTC has no standard headers, so these stand in for the ones that device code commonly includes.
#pragma once

#include "backend/source.hpp"

#include <string>

namespace yoke::cuda {

const backend::Headers& standard_headers();

/// The text of those whose names are part of the portable dialect.
std::string dialect_headers();

}  // namespace yoke::cuda
