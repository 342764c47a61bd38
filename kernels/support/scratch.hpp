// Temporary arrays, for the inputs and outputs that a built-in's kernel cannot take as they are.
#pragma once

#include "array/aliasing.hpp"

#include <yoke/array.hpp>
#include <yoke/queue.hpp>

#include <algorithm>
#include <span>

namespace yoke::kernels {

/// Whether a kernel can load each element at once, which adopted memory may not allow.
inline bool is_aligned(const Array& array) {
    return array.buffer().alignment() >= array.dtype().size;
}

/// Whether a kernel can write `dest` while it reads the inputs.
inline bool can_write(const Array& dest, std::span<const Array> inputs) {
    return is_aligned(dest) &&
           std::ranges::none_of(inputs, [&](const Array& input) { return detail::may_overlap(dest, input); });
}

/// Calls `write` with `dest` if it can be written, and otherwise with a new array that is then copied to it.
template <typename Write>
void write_apart(const CommandQueue& queue, const Array& dest, std::span<const Array> inputs, const Write& write) {
    if (dest.size() == 0) return;
    if (can_write(dest, inputs)) return write(dest);
    const Array apart{queue.context(), dest.dtype(), dest.shape()};
    write(apart);
    queue.copy(apart, dest);
}

}  // namespace yoke::kernels
