// Whether arrays share memory. They may do so through different buffers, if memory was adopted or borrowed twice.
#pragma once

#include <yoke/array.hpp>

namespace yoke::detail {

/// Whether a byte is in both. It may err towards yes.
bool may_overlap(const Array& a, const Array& b);

/// Whether each index names the same bytes in both.
bool same_elements(const Array& a, const Array& b);

/// From the first element of one array to that of another. Empty if their buffers share no memory.
std::optional<std::int64_t> bytes_between(const Array& from, const Array& to);

/// Whether this context's kernels can use the array.
bool is_on_device_of(const Context& context, const Array& array) noexcept;

}  // namespace yoke::detail
