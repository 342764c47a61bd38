// The built-in transpose.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/program.hpp>
#include <yoke/queue.hpp>

#include <vector>

namespace yoke::inline v1 {

/// Enqueues `dest = src.T`, for matrices of any dtype, padded or not, and views of them.
/// Throws InvalidArgument unless `src` is R x C, `dest` is C x R, and both are the queue's context's to compute on.
YOKE_API void transpose(const CommandQueue& queue, const Array& src, const Array& dest);

/// The configurations worth timing for these arrays, the default first. Empty if there is nothing to tune.
YOKE_API std::vector<Defines> transpose_configurations(const Array& src, const Array& dest);

/// `transpose` with one of `transpose_configurations(src, dest)`. Throws InvalidArgument for any other.
YOKE_API void transpose(const CommandQueue& queue, const Array& src, const Array& dest, const Defines& configuration);

}  // namespace yoke::inline v1
