#include "array/aliasing.hpp"

#include "base/access.hpp"
#include "layout/overlap.hpp"
#include "runtime/memory/buffer_state.hpp"

namespace yoke::detail {
namespace {

Footprint bytes_of(const Array& array, std::int64_t shift) {
    return footprint_of(Access::layout(array), to_int64(array.dtype().size), shift);
}

}  // namespace

bool may_overlap(const Array& a, const Array& b) {
    const std::optional<std::int64_t> distance = distance_between(a.buffer(), b.buffer());
    return distance && may_overlap(bytes_of(a, 0), bytes_of(b, *distance));
}

bool same_elements(const Array& a, const Array& b) {
    const std::optional<std::int64_t> distance = distance_between(a.buffer(), b.buffer());
    return distance && bytes_of(a, 0) == bytes_of(b, *distance);
}

}  // namespace yoke::detail
