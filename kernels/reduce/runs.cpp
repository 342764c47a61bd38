#include "reduce/runs.hpp"

#include "base/rounding.hpp"

#include <algorithm>
#include <cstdlib>

namespace yoke::kernels {

Runs Runs::rows_of(const Array& matrix) {
    return {matrix.buffer(),
            matrix.offset(),
            {matrix.shape()[1], matrix.strides()[1]},
            {matrix.shape()[0], matrix.strides()[0]}};
}

std::shared_ptr<const BuiltinCall> totals_call(const Context& context, const Runs& runs, const Fold& fold,
                                               const Array& dest) {
    // A run of under a sector would leave a work-item too little in flight.
    const bool tiny = runs.along.extent * static_cast<std::int64_t>(fold.element.size) < 32;
    const bool side_by_side = runs.across.extent > 1 && std::abs(runs.across.stride) < std::abs(runs.along.stride);
    const bool across = runs.weights || (runs.planes.extent == 1 && (tiny || side_by_side));
    return (across ? across_call : along_call)(context, runs, fold, dest);
}

TuningProblem totals_problem(const std::shared_ptr<const BuiltinCall>& call, const Array& dest) {
    if (dest.size() == 0) return problem_without_choice("yoke.reduce", [](CommandQueue& /*queue*/) {});
    TuningProblem problem = BuiltinCall::problem(call);
    // Configurations add in different orders.
    problem.outputs.push_back({.array = dest, .tolerance = {.relative = 1e-3, .absolute = 1e-3}});
    return problem;
}

Segments::Segments(std::int64_t length, std::int64_t longest, std::int64_t unit) {
    const std::int64_t some = std::max<std::int64_t>(length, 1);
    span = divide_up(divide_up(some, divide_up(some, longest)), unit) * unit;
    count = divide_up(some, span);
}

}  // namespace yoke::kernels
