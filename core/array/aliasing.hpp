// Whether arrays share memory. They may do so through different buffers, if memory was adopted or borrowed twice.
#pragma once

#include <yoke/array.hpp>

#include <cstdint>
#include <optional>

namespace yoke {
inline namespace v2 {
namespace detail {

/// The bytes from the start of one buffer to the start of the other. Empty if they cannot share memory.
std::optional<std::int64_t> distance_between(const Buffer& from, const Buffer& to);

/// Whether a byte is in both. It may err towards yes.
bool may_overlap(const Array& a, const Array& b);

/// Whether each index names the same bytes in both.
bool same_elements(const Array& a, const Array& b);

}  // namespace detail
}  // namespace v2
}  // namespace yoke
