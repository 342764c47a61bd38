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

std::optional<std::int64_t> bytes_between(const Array& from, const Array& to) {
    const auto start = [](const Array& array) { return array.offset() * to_int64(array.dtype().size); };
    const std::optional<std::int64_t> distance = distance_between(from.buffer(), to.buffer());
    return distance ? std::optional{*distance + start(to) - start(from)} : std::nullopt;
}

bool is_on_device_of(const Context& context, const Array& array) noexcept {
    const BufferState& buffer = Access::state(array.buffer());
    return on_device(buffer.memory()) && buffer.context() == Access::shared(context);
}

}  // namespace yoke::detail
