// Reductions as expressions, with NumPy's names and types. What feeds one and what follows it run in the same kernel.
//
// Each takes the axes to reduce, such as `{0, -1}` or `1`. With none, it reduces them all. It throws InvalidArgument if
// an axis is not there or is named twice. The same layout, device and configuration give the same bits on every run.
#pragma once

#include <yoke/api.hpp>
#include <yoke/expression.hpp>
#include <yoke/reduce.hpp>
#include <yoke/shape.hpp>

namespace yoke {
inline namespace v2 {

struct ReductionOptions {
    bool keepdims = false;  ///< The reduced axes stay, with extent 1, so that the result broadcasts to the operand.
    double ddof = 0;        ///< Only for variances and standard deviations, which divide by the count less this.
};

/// As in `x - mean(x, {1}, keepdims)`.
inline constexpr ReductionOptions keepdims{.keepdims = true};

/// Booleans and integers give int64, or uint64 if they are unsigned.
[[nodiscard]] YOKE_API Expression sum(const Expression& operand, const Shape& axes = {},
                                      const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression prod(const Expression& operand, const Shape& axes = {},
                                       const ReductionOptions& options = {});

/// Booleans and integers give float64, and no elements give NaN.
[[nodiscard]] YOKE_API Expression mean(const Expression& operand, const Shape& axes = {},
                                       const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression var(const Expression& operand, const Shape& axes = {},
                                      const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression stddev(const Expression& operand, const Shape& axes = {},
                                         const ReductionOptions& options = {});

/// A NaN wins. These also throw InvalidArgument if a result would have no elements to choose from.
[[nodiscard]] YOKE_API Expression amin(const Expression& operand, const Shape& axes = {},
                                       const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression amax(const Expression& operand, const Shape& axes = {},
                                       const ReductionOptions& options = {});

/// The place of the first such element, as int64. Over several axes it counts through them in row-major order.
[[nodiscard]] YOKE_API Expression argmin(const Expression& operand, const Shape& axes = {},
                                         const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression argmax(const Expression& operand, const Shape& axes = {},
                                         const ReductionOptions& options = {});

/// An element is true unless it is zero.
[[nodiscard]] YOKE_API Expression any_of(const Expression& operand, const Shape& axes = {},
                                         const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression all_of(const Expression& operand, const Shape& axes = {},
                                         const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression count_nonzero(const Expression& operand, const Shape& axes = {},
                                                const ReductionOptions& options = {});

/// These leave NaN out. Where there is nothing else, the sum is 0, the product 1, a place 0, and the rest are NaN.
[[nodiscard]] YOKE_API Expression nansum(const Expression& operand, const Shape& axes = {},
                                         const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression nanprod(const Expression& operand, const Shape& axes = {},
                                          const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression nanmean(const Expression& operand, const Shape& axes = {},
                                          const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression nanvar(const Expression& operand, const Shape& axes = {},
                                         const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression nanstd(const Expression& operand, const Shape& axes = {},
                                         const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression nanmin(const Expression& operand, const Shape& axes = {},
                                         const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression nanmax(const Expression& operand, const Shape& axes = {},
                                         const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression nanargmin(const Expression& operand, const Shape& axes = {},
                                            const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression nanargmax(const Expression& operand, const Shape& axes = {},
                                            const ReductionOptions& options = {});

/// The value that a share `q` of the elements lie below, by NumPy's linear interpolation. It is found by selection, in
/// a kernel of its own. Types are as for `mean`, and a NaN gives NaN. These also throw InvalidArgument for complex
/// numbers, a `q` outside 0 to 1, or 2^32 - 2^20 or more elements to a result.
[[nodiscard]] YOKE_API Expression quantile(const Expression& operand, double q, const Shape& axes = {},
                                           const ReductionOptions& options = {});
[[nodiscard]] YOKE_API Expression median(const Expression& operand, const Shape& axes = {},
                                         const ReductionOptions& options = {});

/// A Reduction of your own, or in a dtype of your choice.
[[nodiscard]] YOKE_API Expression reduce(const Expression& operand, const Reduction& reduction, const Shape& axes = {},
                                         const ReductionOptions& options = {});

}  // namespace v2
}  // namespace yoke
