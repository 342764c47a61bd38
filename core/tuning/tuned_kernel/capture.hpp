// YOKE_CAPTURE: a TunedKernel's launch as a problem file. docs/problem-files.md describes Yoke's own keys in it, and
// core/t1/captured.cpp reads them.
#pragma once

#include "tuning/tuned_kernel/definition.hpp"

#include <filesystem>

namespace yoke::detail {

/// Writes the file, the source and the data into a new folder within `parent`, and waits for the queue.
/// Throws InvalidArgument for a launch that a file cannot describe, or Error.
void capture(const PosedLaunch& launch, const Config& key, const CommandQueue& queue,
             const std::filesystem::path& parent);

}  // namespace yoke::detail
