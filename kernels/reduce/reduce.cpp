#include <yoke/reduce.hpp>

#include "base/access.hpp"
#include "layout/merge.hpp"
#include "reduce/runs.hpp"
#include "support/scratch.hpp"

#include <algorithm>

namespace yoke {
inline namespace v2 {

using kernels::Checks;
using kernels::Fold;
using kernels::RunAxis;
using kernels::Runs;

namespace {

Fold checked_fold(const Checks& checks, DType dtype, const Shape& shape, const Reduction& reduction) {
    Fold fold = Fold::of(reduction, dtype, checks);
    if (fold.needs_elements && std::ranges::count(shape, 0) != 0) {
        checks.fail("src has the shape " + shape.to_string() + ", and so no minimum or maximum");
    }
    return fold;
}

/// The order of the elements does not matter, so they are taken in the fewest and longest runs.
Runs runs_of(const CommandQueue& queue, const Array& src) {
    if (src.size() == 0) return {src.buffer(), 0, {0, 1}};
    detail::Layout merged = detail::Access::layout(src);
    detail::merge_axes({&merged, 1});
    const std::size_t rank = merged.shape.rank();
    if (rank > 3) {
        const Array dense{queue.context(), src.dtype(), src.shape()};
        queue.copy(src, dense);
        return runs_of(queue, dense);
    }
    const auto from_last = [&](std::size_t i) {
        return i < rank ? RunAxis{merged.shape[rank - 1 - i], merged.strides[rank - 1 - i]} : RunAxis{};
    };
    return {src.buffer(), merged.offset, from_last(0), from_last(1), from_last(2)};
}

}  // namespace

void reduce(const CommandQueue& queue, const Array& src, const Array& dest, const Reduction& reduction) {
    const Context context = queue.context();
    const Checks checks{"reduce", context};
    checks.readable("src", src);
    checks.writable("dest", dest);
    const Fold fold = checked_fold(checks, src.dtype(), src.shape(), reduction);
    checks.matches("dest", dest, fold.total, dest.size() == 1 ? dest.shape() : Shape{});
    const Array element{dest.buffer(), fold.total, {1}, {.offset = dest.offset()}};
    kernels::write_apart(queue, element, {&src, 1}, [&](const Array& total) {
        const Runs runs = runs_of(queue, kernels::aligned(queue, src));
        if (runs.count() == 1) return totals_call(context, runs, fold, total)->run(queue);
        const Array partial{context, fold.total, {1, runs.count()}};
        totals_call(context, runs, fold, partial.view(0))->run(queue);
        totals_call(context, Runs::rows_of(partial), fold.of_totals(), total)->run(queue);
    });
}

Reduce::Reduce(const CommandQueue& queue, DType dtype, const Shape& shape, Reduction reduction)
    : Operation{queue}, reduction_{std::move(reduction)} {
    const Fold fold = checked_fold({"reduce", queue.context()}, dtype, shape, reduction_);
    add_slot("src", dtype, shape);
    add_slot("dest", fold.total, Shape{});
}

void Reduce::enqueue() {
    reduce(queue(), array("src"), array("dest"), reduction_);
}

TuningProblem Reduce::tuning_problem() const {
    const Context context = queue().context();
    const Array src = kernels::aligned(queue(), array("src"));
    const Checks checks{"reduce", context};
    const Fold fold = Fold::of(reduction_, src.dtype(), checks);
    // The first pass is nearly all of the work.
    const Runs runs = runs_of(queue(), src);
    const Array totals{context, fold.total, {runs.count()}};
    return totals_problem(totals_call(context, runs, fold, totals), totals);
}

}  // namespace v2
}  // namespace yoke
