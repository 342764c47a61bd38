#include <yoke/reduce.hpp>

#include "reduce/runs.hpp"
#include "support/scratch.hpp"

namespace yoke {
inline namespace v2 {

using kernels::Checks;
using kernels::Fold;
using kernels::Runs;

namespace {

Fold checked_row_fold(const Checks& checks, DType dtype, const Shape& shape, const Reduction& reduction) {
    checks.has_rank("src", shape, 2);
    Fold fold = Fold::of(reduction, dtype, checks);
    if (fold.needs_elements && shape[1] == 0 && shape[0] != 0) {
        checks.fail("src has the shape " + shape.to_string() + ", and an empty row has no minimum or maximum");
    }
    return fold;
}

}  // namespace

void reduce_rows(const CommandQueue& queue, const Array& src, const Array& dest, const Reduction& reduction) {
    const Context context = queue.context();
    const Checks checks{"reduce_rows", context};
    checks.readable("src", src);
    checks.writable("dest", dest);
    const Fold fold = checked_row_fold(checks, src.dtype(), src.shape(), reduction);
    checks.matches("dest", dest, fold.total, {src.shape()[0]});
    kernels::write_apart(queue, dest, {&src, 1}, [&](const Array& totals) {
        totals_call(context, Runs::rows_of(kernels::aligned(queue, src)), fold, totals)->run(queue);
    });
}

ReduceRows::ReduceRows(const CommandQueue& queue, DType dtype, const Shape& shape, Reduction reduction)
    : Operation{queue}, reduction_{std::move(reduction)} {
    const Fold fold = checked_row_fold({"reduce_rows", queue.context()}, dtype, shape, reduction_);
    add_slot("src", dtype, shape);
    add_slot("dest", fold.total, {shape[0]});
}

void ReduceRows::enqueue() {
    reduce_rows(queue(), array("src"), array("dest"), reduction_);
}

TuningProblem ReduceRows::tuning_problem() const {
    const Context context = queue().context();
    const Array src = kernels::aligned(queue(), array("src"));
    const Array dest = slot("dest").make_array();
    const Checks checks{"reduce_rows", context};
    const Fold fold = Fold::of(reduction_, src.dtype(), checks);
    return totals_problem(totals_call(context, Runs::rows_of(src), fold, dest), dest);
}

}  // namespace v2
}  // namespace yoke
