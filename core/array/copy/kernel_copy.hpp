// Strided copies and zeroing within a device, as traversals.
#pragma once

#include "layout/region.hpp"

#include <yoke/queue.hpp>

namespace yoke::detail {

/// For a simplified region whose ends do not overlap.
void copy_by_kernel(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region);

/// For a simplified region whose ends are the same.
void zero_by_kernel(const CommandQueue& queue, const Buffer& dest, const Region& region);

}  // namespace yoke::detail
