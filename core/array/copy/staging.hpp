// Copies that pass through pinned chunks, because the queue's device cannot reach one end. All are done on return.
#pragma once

#include "layout/region.hpp"

#include <yoke/queue.hpp>

namespace yoke::detail {

/// From pageable memory. Host threads fill one chunk while the device reads the one before.
void staged_upload(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region);

/// To pageable memory. Host threads empty one chunk while the device writes the next.
void staged_download(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region);

/// With at least one end in another context's device memory.
void relay(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region);

}  // namespace yoke::detail
