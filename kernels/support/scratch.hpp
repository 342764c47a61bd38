// Keeping a built-in's output apart from its inputs.
#pragma once

#include <yoke/array.hpp>
#include <yoke/queue.hpp>

namespace yoke::kernels {

/// Calls `write` with `dest`, or if that shares a buffer with an input, with a new array that is then copied to it.
template <typename Write>
void write_apart(const CommandQueue& queue, const Array& dest, bool shares_buffer, const Write& write) {
    if (dest.size() == 0) return;
    if (!shares_buffer) return write(dest);
    const Array apart{queue.context(), dest.dtype(), dest.shape()};
    write(apart);
    queue.copy(apart, dest);
}

}  // namespace yoke::kernels
