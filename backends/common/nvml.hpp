// NVIDIA's management library, opened at run time.
#pragma once

#include "backend/device.hpp"

#include <optional>

namespace yoke::nvml {

/// The GPU's energy since its driver was loaded. Empty if there is no NVML, or it does not know.
std::optional<double> joules_used(const backend::Uuid& gpu);

}  // namespace yoke::nvml
