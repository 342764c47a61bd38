// The built-in transpose.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/autotune.hpp>
#include <yoke/operation.hpp>
#include <yoke/queue.hpp>

namespace yoke {
inline namespace v2 {

/// Enqueues `dest = src.T`, for matrices of any dtype and views of them. Does not wait.
/// They may overlap, so a square can be transposed in place.
/// Throws InvalidArgument unless `src` is R x C and `dest` C x R, of one dtype and on the queue's context.
YOKE_API void transpose(const CommandQueue& queue, const Array& src, const Array& dest);

/// `transpose` from the slot `src`, which has this dtype and shape, to `dest`.
class YOKE_API Transpose final : public Operation {
public:
    /// Throws InvalidArgument unless the shape has two axes.
    Transpose(const CommandQueue& queue, DType dtype, const Shape& shape);

    /// The problem of tuning it on the bound arrays, which overwrites `dest`. Waits.
    /// Throws InvalidArgument if a slot is unbound.
    [[nodiscard]] TuningProblem tuning_problem() const;

private:
    void enqueue() override;
};

}  // namespace v2
}  // namespace yoke
