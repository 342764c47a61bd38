// The built-in five-number summary.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/autotune.hpp>
#include <yoke/operation.hpp>
#include <yoke/queue.hpp>

namespace yoke {
inline namespace v2 {

/// Enqueues, for each row of an R x C matrix or view, a column of the 5 x R `dest`: the minimum, the maximum, and the
/// elements of rank (n-1)/4, 3(n-1)/4 and (n-1)/2, where n leaves out NaN. With nothing left, all five are NaN.
/// Complex elements count as their magnitudes, and give a real `dest`. Does not wait.
/// Throws InvalidArgument, naming the array that does not fit, or for rows of 2^32 - 2^20 elements or more; or
/// Unsupported if the device lacks double precision.
YOKE_API void percentile5(const CommandQueue& queue, const Array& src, const Array& dest);

/// `percentile5` from the slot `src`, which has this dtype and shape, to `dest`.
class YOKE_API Percentile5 final : public Operation {
public:
    /// Throws as `percentile5` does for such a `src`.
    Percentile5(const CommandQueue& queue, DType dtype, const Shape& shape);

    /// The problem of tuning it on the bound arrays. Does not wait. Throws InvalidArgument if an input is unbound.
    [[nodiscard]] TuningProblem tuning_problem() const;

private:
    void enqueue() override;
};

}  // namespace v2
}  // namespace yoke
