// Carrying out copies that have been checked.
#pragma once

#include "array/copy/plan.hpp"
#include "layout/region.hpp"

#include <yoke/queue.hpp>

#include <cstdint>

namespace yoke::detail {

/// The most that passes through one piece of scratch or staging memory.
inline constexpr std::int64_t chunk_bytes = std::int64_t{16} << 20;

Place place_of(const Buffer& buffer, const CommandQueue& queue);

/// Plans a copy and enqueues it. If an end is pageable or foreign, the copy is done on return.
void transfer(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region);

/// Moves a piece between dense scratch memory and device or pinned memory.
void move_piece(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& piece);

}  // namespace yoke::detail
