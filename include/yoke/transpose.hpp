// The built-in transpose.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/autotune.hpp>
#include <yoke/queue.hpp>

namespace yoke::inline v1 {

/// Enqueues `dest = src.T`, for matrices of any dtype, padded or not, and views of them.
/// Throws InvalidArgument unless `src` is R x C, `dest` is C x R, and both are the queue's context's to compute on.
YOKE_API void transpose(const CommandQueue& queue, const Array& src, const Array& dest);

/// The problem of tuning `transpose` for arrays like these; it overwrites `dest`. A process that has not transposed
/// such arrays yet uses the stored winner. Waits. Throws as `transpose` does.
YOKE_API TuningProblem transpose_problem(const CommandQueue& queue, const Array& src, const Array& dest);

}  // namespace yoke::inline v1
