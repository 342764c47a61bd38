#include <yoke/masked_sum.hpp>

#include "array/traversal/types.hpp"
#include "reduce/runs.hpp"
#include "support/scratch.hpp"

#include <fmt/core.h>

namespace yoke {
inline namespace v2 {

using kernels::Checks;
using kernels::Fold;

namespace {

Fold checked_fold(const Checks& checks, DType dtype, const Shape& shape, Summand summand) {
    checks.has_rank("src", shape, 2);
    if (dtype.kind != DType::Kind::complex) checks.fail("src must be complex, but is " + dtype.name());
    const bool magnitude = summand == Summand::magnitude;
    Fold fold = Fold::of(Reduction::sum(), magnitude ? detail::real_type(dtype) : dtype, checks);
    fold.element = dtype;
    const char* suffix = dtype.size == 8 ? "f" : "";
    fold.term = magnitude ? fmt::format("weight * complex_abs{}(x)", suffix)
                          : fmt::format("complex_scale{}(x, weight)", suffix);
    return fold;
}

kernels::Runs weighted_columns(const CommandQueue& queue, const Array& src, const Array& weights) {
    kernels::Runs runs = kernels::Runs::rows_of(kernels::aligned(queue, src).permute({1, 0}));
    runs.weights = kernels::aligned(queue, weights);
    return runs;
}

}  // namespace

void masked_sum(const CommandQueue& queue, const Array& src, const Array& weights, const Array& dest, Summand summand) {
    const Context context = queue.context();
    const Checks checks{"masked_sum", context};
    checks.readable("src", src);
    checks.readable("weights", weights);
    checks.writable("dest", dest);
    const Fold fold = checked_fold(checks, src.dtype(), src.shape(), summand);
    checks.matches("weights", weights, dtype<float>, {src.shape()[0]});
    checks.matches("dest", dest, fold.total, {src.shape()[1]});
    kernels::write_apart(queue, dest, std::array{src, weights}, [&](const Array& totals) {
        totals_call(context, weighted_columns(queue, src, weights), fold, totals)->run(queue);
    });
}

MaskedSum::MaskedSum(const CommandQueue& queue, DType dtype, const Shape& shape, Summand summand)
    : Operation{queue}, summand_{summand} {
    const Fold fold = checked_fold({"masked_sum", queue.context()}, dtype, shape, summand);
    add_slot("src", dtype, shape);
    add_slot<float>("weights", {shape[0]});
    add_slot("dest", fold.total, {shape[1]});
}

void MaskedSum::enqueue() {
    masked_sum(queue(), array("src"), array("weights"), array("dest"), summand_);
}

TuningProblem MaskedSum::tuning_problem() const {
    const Context context = queue().context();
    const Array src = array("src");
    const Array dest = slot("dest").make_array();
    const Array weights = array("weights");
    const Checks checks{"masked_sum", context};
    const Fold fold = checked_fold(checks, src.dtype(), src.shape(), summand_);
    return totals_problem(totals_call(context, weighted_columns(queue(), src, weights), fold, dest), dest);
}

}  // namespace v2
}  // namespace yoke
