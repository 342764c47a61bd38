// Tuning the built-ins that have no operation of their own, and making an operation of any calls.
#pragma once

#include <yoke/api.hpp>
#include <yoke/autotune.hpp>
#include <yoke/elementwise.hpp>
#include <yoke/operation.hpp>

#include <functional>
#include <vector>

namespace yoke {
inline namespace v2 {

/// Makes the calls, and returns the problem of tuning the first scan, sort, selection, compression, histogram, scatter
/// or random draw among them. Tuning it overwrites that one's results. Does not wait.
/// Throws InvalidArgument if none of them runs a kernel, and whatever they throw.
[[nodiscard]] YOKE_API TuningProblem tuning_problem(const std::function<void()>& calls);

/// Calls of built-ins, as an operation.
class YOKE_API Routine final : public Operation {
public:
    /// A slot's name, dtype and shape.
    using Operand = Elementwise::Operand;

    /// Is called for each run. It takes its arrays from the slots, and puts its work on their operation's queue.
    using Calls = std::function<void(const Operation&)>;

    /// Throws InvalidArgument for a bad or repeated name, or no calls.
    Routine(const CommandQueue& queue, const std::vector<Operand>& operands, Calls calls);

    /// As the function of that name, on the bound arrays.
    [[nodiscard]] TuningProblem tuning_problem() const;

private:
    void enqueue() override;

    Calls calls_;
};

}  // namespace v2
}  // namespace yoke
