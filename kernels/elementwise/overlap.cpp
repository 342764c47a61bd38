#include "elementwise/overlap.hpp"

#include <algorithm>
#include <cstdlib>

namespace yoke::kernels {
namespace {

struct Interval {
    std::int64_t start;
    std::int64_t length;
};

std::int64_t element_bytes(const Array& array) {
    return static_cast<std::int64_t>(array.dtype().size);
}

/// The bytes that an array spans, leaving out any axis that steps by whole periods.
Interval span_of(const Array& array, std::int64_t period) {
    Interval span{array.offset() * element_bytes(array), element_bytes(array)};
    for (std::size_t axis = 0; axis != array.rank(); ++axis) {
        if (array.shape()[axis] == 1) continue;
        const std::int64_t stride = array.strides()[axis] * element_bytes(array);
        if (stride % period == 0) continue;
        const std::int64_t reach = (array.shape()[axis] - 1) * stride;
        span.start += std::min<std::int64_t>(reach, 0);
        span.length += std::abs(reach);
    }
    return span;
}

/// Whether the arrays keep to separate parts of every `period` bytes.
bool apart_modulo(const Array& a, const Array& b, std::int64_t period) {
    const Interval first = span_of(a, period);
    const Interval second = span_of(b, period);
    const std::int64_t gap = ((second.start - first.start) % period + period) % period;
    return gap >= first.length && period - gap >= second.length;
}

}  // namespace

bool may_overlap(const Array& a, const Array& b) {
    if (a.buffer() != b.buffer() || a.size() == 0 || b.size() == 0) return false;
    if (apart_modulo(a, b, static_cast<std::int64_t>(a.buffer().size()))) return false;
    for (std::size_t axis = 0; axis != a.rank(); ++axis) {
        if (a.shape()[axis] == 1 || a.strides()[axis] == 0) continue;
        if (apart_modulo(a, b, std::abs(a.strides()[axis]) * element_bytes(a))) return false;
    }
    return true;
}

}  // namespace yoke::kernels
