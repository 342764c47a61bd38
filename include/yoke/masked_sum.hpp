// The built-in weighted sum of a complex matrix's rows.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/autotune.hpp>
#include <yoke/operation.hpp>
#include <yoke/queue.hpp>

#include <cstdint>

namespace yoke {
inline namespace v2 {

/// What `masked_sum` adds up: the complex elements, or their absolute values.
enum class Summand : std::uint8_t { value, magnitude };

/// Enqueues `dest[c] = sum over r of weights[r] * src[r, c]`, the same on every run. Does not wait.
/// `src` is complex and `weights` float32. `dest` is as `src`, or real of that precision for magnitudes.
/// Throws InvalidArgument, naming the array that does not fit, or Unsupported if the device lacks double precision.
YOKE_API void masked_sum(const CommandQueue& queue, const Array& src, const Array& weights, const Array& dest,
                         Summand summand = Summand::value);

/// `masked_sum` from the slots `src`, which has this dtype and shape, and `weights` to `dest`.
class YOKE_API MaskedSum final : public Operation {
public:
    /// Throws as `masked_sum` does for such a `src`.
    MaskedSum(const CommandQueue& queue, DType dtype, const Shape& shape, Summand summand = Summand::value);

    /// The problem of tuning it on the bound arrays. Does not wait. Throws InvalidArgument if an input is unbound.
    [[nodiscard]] TuningProblem tuning_problem() const;

private:
    void enqueue() override;

    Summand summand_;
};

}  // namespace v2
}  // namespace yoke
