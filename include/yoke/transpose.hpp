// The built-in transpose.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/autotune.hpp>
#include <yoke/operation.hpp>
#include <yoke/queue.hpp>

namespace yoke::inline v1 {

/// Enqueues `dest = src.T`, for matrices of any dtype and views of them. A square can be both. Does not wait.
/// Throws InvalidArgument unless `src` is R x C, `dest` is C x R, and both are the queue's context's to compute on.
YOKE_API void transpose(const CommandQueue& queue, const Array& src, const Array& dest);

/// `transpose` from the slot `src`, which has this shape, to `dest`.
class YOKE_API Transpose : public Operation {
public:
    Transpose(const CommandQueue& queue, DType dtype, const Shape& shape);

    /// The problem of tuning the built-in for arrays like the slots', on the data in them. Allocates, and waits.
    [[nodiscard]] TuningProblem tuning_problem() const;

private:
    void enqueue() override;
};

}  // namespace yoke::inline v1
