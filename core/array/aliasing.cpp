#include "array/aliasing.hpp"

#include "layout/overlap.hpp"
#include "memory/buffer_state.hpp"
#include "support/access.hpp"

namespace yoke {
inline namespace v2 {
namespace detail {
namespace {

backend::Location location_of(const BufferState& buffer) {
    if (!on_device(buffer.memory())) return {nullptr, reinterpret_cast<std::uintptr_t>(buffer.host())};
    return buffer.block()->driver->location();
}

Footprint footprint_of(const Array& array, std::int64_t buffer_start) {
    const std::int64_t size = to_int64(array.dtype().size);
    Footprint footprint{array.shape(), {}, buffer_start + array.offset() * size, size};
    // The stride of an axis with one element is never used, and may be anything.
    for (std::size_t axis = 0; axis != array.rank(); ++axis)
        footprint.strides.push_back(array.shape()[axis] > 1 ? array.strides()[axis] * size : 0);
    return footprint;
}

}  // namespace

std::optional<std::int64_t> distance_between(const Buffer& from, const Buffer& to) {
    if (from == to) return 0;
    if (from.size() == 0 || to.size() == 0 || on_device(from.memory()) != on_device(to.memory())) return std::nullopt;
    const backend::Location first = location_of(Access::state(from));
    const backend::Location second = location_of(Access::state(to));
    if (first.space != second.space || first.offset + from.size() <= second.offset ||
        second.offset + to.size() <= first.offset) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(second.offset - first.offset);
}

bool may_overlap(const Array& a, const Array& b) {
    const std::optional<std::int64_t> distance = distance_between(a.buffer(), b.buffer());
    return distance && may_overlap(footprint_of(a, 0), footprint_of(b, *distance));
}

bool same_elements(const Array& a, const Array& b) {
    const std::optional<std::int64_t> distance = distance_between(a.buffer(), b.buffer());
    if (!distance || a.shape() != b.shape() || a.dtype().size != b.dtype().size) return false;
    const Footprint first = footprint_of(a, 0);
    const Footprint second = footprint_of(b, *distance);
    return first.start == second.start && first.strides == second.strides;
}

}  // namespace detail
}  // namespace v2
}  // namespace yoke
