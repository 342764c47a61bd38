// Quantiles as expressions: a selection finds the two values on either side, and the rest is element-wise.
#include <yoke/statistics.hpp>

#include "base/fail.hpp"
#include "percentile/calls.hpp"

#include <cmath>

namespace yoke {
inline namespace v2 {
namespace {

/// `between(below, above, share)` gives the value that is a share of the way from one to the other.
template <typename Between>
Expression quantile_of(const char* name, const Expression& operand, double q, const Shape& axes,
                       const ReductionOptions& options, const Between& between) {
    if (!(q >= 0 && q <= 1)) fail("{}: q is {}, and must be from 0 to 1", name, q);
    if (options.ddof != 0) fail("{} has no ddof, which is for variances and standard deviations", name);
    if (kernels::is_complex(operand.dtype())) fail("{}: {} has no order", name, operand.dtype().name());

    return detail::as_one_term(operand, [&](const Expression& x) {
        // It has the shape and the dtype that are wanted, and is NaN for no elements.
        Expression like = mean(x, axes, options);
        const std::int64_t lines = detail::element_count(like.shape());
        const std::int64_t length = lines == 0 ? 0 : detail::element_count(x.shape()) / lines;
        if (length == 0) return like;
        kernels::check_selectable(name, length);

        const double place = q * static_cast<double>(length - 1);
        const kernels::RankPair pair{.rank = static_cast<std::int64_t>(place), .needed = length};
        const detail::AxisSet reduced = axes.rank() == 0 ? kernels::all_axes() : detail::checked_axes(axes, x.shape());
        const auto select = [=](const CommandQueue& queue, const Array& dest) {
            kernels::select_ranks(queue, x, reduced, pair, dest);
        };
        const Expression found = kernels::Node::wrap(
            {kernels::working_type(x.dtype()), {2, lines}, 0, kernels::Node::Computed{"selection", select}, {x}});
        const auto row = [&](std::int64_t which) {
            const Expression places =
                detail::places_in({like.shape(), detail::row_major_strides(like.shape()), which * lines});
            return detail::convert(detail::look_up(found, places), like.dtype());
        };
        const double share = place - std::floor(place);
        return share == 0 ? row(0) : between(row(0), row(1), share);
    });
}

}  // namespace

Expression quantile(const Expression& operand, double q, const Shape& axes, const ReductionOptions& options) {
    return quantile_of(
        "quantile", operand, q, axes, options, [](const Expression& below, const Expression& above, double share) {
            // From the nearer one, as in NumPy. Equal infinities would give NaN.
            return where(below == above, below,
                         share < 0.5 ? below + (above - below) * share : above + (above - below) * (share - 1));
        });
}

Expression median(const Expression& operand, const Shape& axes, const ReductionOptions& options) {
    return quantile_of("median", operand, 0.5, axes, options,
                       [](const Expression& below, const Expression& above, double) { return (below + above) / 2; });
}

}  // namespace v2
}  // namespace yoke
