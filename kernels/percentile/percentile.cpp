#include <yoke/percentile.hpp>

#include "array/traversal/types.hpp"
#include "percentile/calls.hpp"
#include "support/checks.hpp"
#include "support/scratch.hpp"

#include <yoke/fill.hpp>

#include <fmt/core.h>

#include <limits>

namespace yoke {
inline namespace v2 {
namespace {

DType checked_result(const kernels::Checks& checks, DType dtype, const Shape& shape) {
    checks.has_rank("src", shape, 2);
    checks.computable("src", dtype);
    if (dtype == yoke::dtype<Float16>) checks.fail("src is float16, which has no percentiles: cast it to float32");
    const DType result = detail::real_type(dtype);
    kernels::check_selectable("percentile5", shape[1]);
    if (shape[1] == 0 && shape[0] != 0 && result.kind != DType::Kind::real) {
        checks.fail(fmt::format("src has empty rows, and {} has no NaN to give for them", dtype.name()));
    }
    return result;
}

Expression ranked_values(const Array& src) {
    return kernels::is_complex(src.dtype()) ? abs(src) : src;
}

}  // namespace

void percentile5(const CommandQueue& queue, const Array& src, const Array& dest) {
    const Context context = queue.context();
    const kernels::Checks checks{"percentile5", context};
    checks.readable("src", src);
    checks.writable("dest", dest);
    const DType result = checked_result(checks, src.dtype(), src.shape());
    checks.matches("dest", dest, result, {5, src.shape()[0]});
    kernels::write_apart(queue, dest, {&src, 1}, [&](const Array& summary) {
        if (src.size() == 0) return fill(queue, summary, std::numeric_limits<float>::quiet_NaN());
        kernels::select_ranks(queue, ranked_values(src), kernels::only_axis(1), std::nullopt, summary);
    });
}

Percentile5::Percentile5(const CommandQueue& queue, DType dtype, const Shape& shape) : Operation{queue} {
    const DType result = checked_result({"percentile5", queue.context()}, dtype, shape);
    add_slot("src", dtype, shape);
    add_slot("dest", result, {5, shape[0]});
}

void Percentile5::enqueue() {
    percentile5(queue(), array("src"), array("dest"));
}

TuningProblem Percentile5::tuning_problem() const {
    const Array src = array("src");
    const Array dest = slot("dest").make_array();
    if (src.size() == 0) return kernels::problem_without_choice("yoke.percentile5", [](CommandQueue&) {});
    return kernels::BuiltinCall::problem(
        kernels::ranks_call(queue(), ranked_values(src), kernels::only_axis(1), std::nullopt, dest));
}

}  // namespace v2
}  // namespace yoke
