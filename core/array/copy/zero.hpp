// Carrying out zeroings that have been checked.
#pragma once

#include "layout/region.hpp"

#include <yoke/queue.hpp>

namespace yoke::detail {

/// Enqueues the zeroing of the region's `dest` end, which is not foreign. If it is pageable, it is done on return.
void zero_region(const CommandQueue& queue, const Buffer& dest, const Region& region);

}  // namespace yoke::detail
