// Copies that the host makes by itself, on several threads if they are large.
#pragma once

#include "copy/region.hpp"

#include <yoke/array.hpp>

#include <cstddef>

namespace yoke {
inline namespace v2 {
namespace detail {

/// `streamed` is for data that the host will not read soon.
enum class Writes : std::uint8_t { cached, streamed };

/// The ends must not overlap.
void copy_on_host(const std::byte* src, std::byte* dest, const Region& region, Writes writes = Writes::cached);

/// Zeroes the region's `dest` end.
void zero_on_host(std::byte* dest, const Region& region);

/// A new array in ordinary memory with the elements of one that the host can address.
Array contiguous_copy(const Array& array);

}  // namespace detail
}  // namespace v2
}  // namespace yoke
