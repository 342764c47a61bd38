// Copies that the host makes by itself, on several threads if they are large.
#pragma once

#include "base/access.hpp"
#include "layout/region.hpp"

#include <yoke/array.hpp>

#include <cstddef>

namespace yoke::detail {

/// The copy between two arrays of one shape and dtype, which are not empty.
inline Region region_of(const Array& src, const Array& dest) {
    return region_of(Access::layout(src), Access::layout(dest), src.dtype().size);
}

/// `streamed` is for data that the host will not read soon.
enum class Writes : std::uint8_t { cached, streamed };

/// The ends must not overlap.
void copy_on_host(const std::byte* src, std::byte* dest, const Region& region, Writes writes = Writes::cached);

/// Zeroes the region's `dest` end.
void zero_on_host(std::byte* dest, const Region& region);

/// A new array in ordinary memory with the elements of one that the host can address.
Array contiguous_copy(const Array& array);

}  // namespace yoke::detail
