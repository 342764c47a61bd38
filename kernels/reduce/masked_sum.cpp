#include <yoke/masked_sum.hpp>

#include <yoke/elementwise.hpp>
#include <yoke/statistics.hpp>

#include "array/traversal/types.hpp"
#include "support/checks.hpp"

namespace yoke {
inline namespace v2 {

using kernels::Checks;

namespace {

DType checked_sum_type(const Checks& checks, DType dtype, const Shape& shape, Summand summand) {
    checks.has_rank("src", shape, 2);
    if (dtype.kind != DType::Kind::complex) checks.fail("src must be complex, but is " + dtype.name());
    checks.computable("src", dtype);
    return summand == Summand::magnitude ? detail::real_type(dtype) : dtype;
}

/// A weight scales each part, so that an infinity in one does not make the other NaN.
Expression weighted_sum(const Expression& src, const Array& weights, Summand summand) {
    const Expression weight = weights.view(all, new_axis);
    return sum(summand == Summand::magnitude ? weight * abs(src) : make_complex(weight * real(src), weight * imag(src)),
               {0});
}

}  // namespace

void masked_sum(const CommandQueue& queue, const Array& src, const Array& weights, const Array& dest, Summand summand) {
    const Checks checks{"masked_sum", queue.context()};
    checks.readable("src", src);
    checks.readable("weights", weights);
    checks.writable("dest", dest);
    const DType total = checked_sum_type(checks, src.dtype(), src.shape(), summand);
    checks.matches("weights", weights, dtype<float>, {src.shape()[0]});
    checks.matches("dest", dest, total, {src.shape()[1]});
    on(queue, dest) = weighted_sum(src, weights, summand);
}

MaskedSum::MaskedSum(const CommandQueue& queue, DType dtype, const Shape& shape, Summand summand)
    : Operation{queue}, summand_{summand} {
    const DType total = checked_sum_type({"masked_sum", queue.context()}, dtype, shape, summand);
    add_slot("src", dtype, shape);
    add_slot<float>("weights", {shape[0]});
    add_slot("dest", total, {shape[1]});
}

void MaskedSum::enqueue() {
    masked_sum(queue(), array("src"), array("weights"), array("dest"), summand_);
}

TuningProblem MaskedSum::tuning_problem() const {
    return on(queue(), slot("dest").make_array())
        .tuning_problem(weighted_sum(array("src"), array("weights"), summand_));
}

}  // namespace v2
}  // namespace yoke
