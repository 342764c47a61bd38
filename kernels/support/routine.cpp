#include <yoke/routine.hpp>

#include "base/fail.hpp"
#include "support/builtin_call.hpp"

namespace yoke {
inline namespace v2 {

TuningProblem tuning_problem(const std::function<void()>& calls) {
    if (!calls) fail("tuning_problem got an empty function");
    const std::shared_ptr<const kernels::BuiltinCall> call = kernels::BuiltinCall::first_tunable_in(calls);
    if (!call)
        fail("tuning_problem: the calls ran no scan, sort, selection, compression, histogram, scatter or random draw");
    return kernels::BuiltinCall::problem(call);
}

Routine::Routine(const CommandQueue& queue, const std::vector<Operand>& operands, Calls calls)
    : Operation{queue}, calls_{std::move(calls)} {
    if (!calls_) fail("a routine's calls are an empty function");
    for (const Operand& operand : operands) add_slot(operand.name, operand.dtype, operand.shape);
}

TuningProblem Routine::tuning_problem() const {
    return yoke::tuning_problem([&] { calls_(*this); });
}

void Routine::enqueue() {
    calls_(*this);
}

}  // namespace v2
}  // namespace yoke
