// The reductions that are calls and operations. They check their arrays, and are then statements.
#include <yoke/reduce.hpp>

#include <yoke/elementwise.hpp>
#include <yoke/statistics.hpp>

#include "expression/node.hpp"
#include "support/checks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace yoke {
inline namespace v2 {

using kernels::Checks;
using kernels::Fold;

namespace {

DType checked_total(const Checks& checks, DType element, const Reduction& reduction) {
    const DType total = Fold::result_type(reduction, element);
    checks.computable("src", element);
    checks.computable("dest", total);
    const bool complex = kernels::is_complex(element);
    if (complex != kernels::is_complex(total))
        checks.fail(fmt::format("src is {}, which cannot be reduced in {}", element.name(), total.name()));
    if (complex && Fold::of(reduction).needs_elements())
        checks.fail(fmt::format("src is {}, which has no minimum or maximum", element.name()));
    return total;
}

DType checked_total_of_all(const Checks& checks, DType element, const Shape& shape, const Reduction& reduction) {
    const DType total = checked_total(checks, element, reduction);
    if (Fold::of(reduction).needs_elements() && std::ranges::count(shape, 0) != 0)
        checks.fail("src has the shape " + shape.to_string() + ", and so no minimum or maximum");
    return total;
}

DType checked_total_of_rows(const Checks& checks, DType element, const Shape& shape, const Reduction& reduction) {
    checks.has_rank("src", shape, 2);
    const DType total = checked_total(checks, element, reduction);
    if (Fold::of(reduction).needs_elements() && shape[1] == 0 && shape[0] != 0)
        checks.fail("src has the shape " + shape.to_string() + ", and an empty row has no minimum or maximum");
    return total;
}

}  // namespace

void reduce(const CommandQueue& queue, const Array& src, const Array& dest, const Reduction& reduction) {
    const Checks checks{"reduce", queue.context()};
    checks.readable("src", src);
    checks.writable("dest", dest);
    const DType total = checked_total_of_all(checks, src.dtype(), src.shape(), reduction);
    checks.matches("dest", dest, total, dest.size() == 1 ? dest.shape() : Shape{});
    on(queue, dest) = reduce(src, reduction);
}

void reduce_rows(const CommandQueue& queue, const Array& src, const Array& dest, const Reduction& reduction) {
    const Checks checks{"reduce_rows", queue.context()};
    checks.readable("src", src);
    checks.writable("dest", dest);
    const DType total = checked_total_of_rows(checks, src.dtype(), src.shape(), reduction);
    checks.matches("dest", dest, total, {src.shape()[0]});
    on(queue, dest) = reduce(src, reduction, {1});
}

Reduce::Reduce(const CommandQueue& queue, DType dtype, const Shape& shape, Reduction reduction)
    : Operation{queue}, reduction_{std::move(reduction)} {
    const DType total = checked_total_of_all({"reduce", queue.context()}, dtype, shape, reduction_);
    add_slot("src", dtype, shape);
    add_slot("dest", total, Shape{});
}

void Reduce::enqueue() {
    reduce(queue(), array("src"), array("dest"), reduction_);
}

TuningProblem Reduce::tuning_problem() const {
    return on(queue(), slot("dest").make_array()).tuning_problem(reduce(array("src"), reduction_));
}

ReduceRows::ReduceRows(const CommandQueue& queue, DType dtype, const Shape& shape, Reduction reduction)
    : Operation{queue}, reduction_{std::move(reduction)} {
    const DType total = checked_total_of_rows({"reduce_rows", queue.context()}, dtype, shape, reduction_);
    add_slot("src", dtype, shape);
    add_slot("dest", total, {shape[0]});
}

void ReduceRows::enqueue() {
    reduce_rows(queue(), array("src"), array("dest"), reduction_);
}

TuningProblem ReduceRows::tuning_problem() const {
    return on(queue(), slot("dest").make_array()).tuning_problem(reduce(array("src"), reduction_, {1}));
}

}  // namespace v2
}  // namespace yoke
