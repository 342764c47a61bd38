// Strided copies and zeroing within a device, by a kernel.
#pragma once

#include "copy/region.hpp"

#include <yoke/queue.hpp>

namespace yoke {
inline namespace v2 {
namespace detail {

/// The ends must not overlap.
void copy_by_kernel(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region);

/// For a region whose ends are the same.
void zero_by_kernel(const CommandQueue& queue, const Buffer& dest, const Region& region);

}  // namespace detail
}  // namespace v2
}  // namespace yoke
