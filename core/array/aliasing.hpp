// Whether arrays share memory. They may do so through different buffers, if memory was adopted or borrowed twice.
#pragma once

#include <yoke/array.hpp>

namespace yoke::detail {

/// Whether a byte is in both. It may err towards yes.
bool may_overlap(const Array& a, const Array& b);

/// Whether each index names the same bytes in both.
bool same_elements(const Array& a, const Array& b);

}  // namespace yoke::detail
