// Carrying out zeroings that have been checked.
#pragma once

#include "copy/region.hpp"

#include <yoke/queue.hpp>

namespace yoke {
inline namespace v2 {
namespace detail {

/// Enqueues the zeroing of the region's `dest` end, which is not foreign. If it is pageable, it is done on return.
void zero_region(const CommandQueue& queue, const Buffer& dest, const Region& region);

}  // namespace detail
}  // namespace v2
}  // namespace yoke
