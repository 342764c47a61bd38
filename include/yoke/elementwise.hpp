// Element-wise statements, each of which is one kernel.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/autotune.hpp>
#include <yoke/expression.hpp>
#include <yoke/operation.hpp>
#include <yoke/queue.hpp>

#include <functional>
#include <string>
#include <vector>

namespace yoke {
inline namespace v2 {
namespace detail {

/// What `on` returns.
class YOKE_API Destination {
public:
    Destination(const CommandQueue& queue, const Array& dest) : queue_{queue}, dest_{dest} {}
    Destination(const Destination&) = default;
    Destination& operator=(const Destination&) = delete;
    ~Destination() = default;

    void operator=(const Expression& value) const;
    void operator+=(const Expression& value) const { update(Operator::add, value); }
    void operator-=(const Expression& value) const { update(Operator::subtract, value); }
    void operator*=(const Expression& value) const { update(Operator::multiply, value); }
    void operator/=(const Expression& value) const { update(Operator::divide, value); }

    /// The problem of tuning statements like `= value`, which overwrites `dest`. No result may be NaN. Does not wait.
    /// Throws as a statement does.
    [[nodiscard]] TuningProblem tuning_problem(const Expression& value) const;

private:
    void update(Operator op, const Expression& value) const;

    CommandQueue queue_;
    Array dest_;
};

}  // namespace detail

/// The left side of a statement: `on(queue, dest) = a * b + 1`, or the same with `+=`, `-=`, `*=` or `/=`.
/// The statement enqueues its work and does not wait. `dest` may overlap the operands.
/// It throws InvalidArgument if the value does not fit `dest` or has more than 32 different arrays or 64 numbers, and
/// Unsupported if it needs double precision that the device lacks.
[[nodiscard]] inline detail::Destination on(const CommandQueue& queue, const Array& dest) {
    return {queue, dest};
}

/// The statement `dest = formula(*this)` as an operation, with the slot `dest` and one for each operand.
class YOKE_API Elementwise final : public Operation {
public:
    struct Operand {
        std::string name;
        DType dtype;
        Shape shape;
    };

    /// Is called for each run, and takes its arrays from the slots, `dest` included. Its numbers may change.
    using Formula = std::function<Expression(const Operation&)>;

    /// `dtype` and `shape` are the destination's. Throws InvalidArgument for a bad or repeated name, or no formula.
    /// A run throws as a statement does.
    Elementwise(const CommandQueue& queue, DType dtype, const Shape& shape, const std::vector<Operand>& operands,
                Formula formula);

    /// The problem of tuning it on the bound arrays, which overwrites `dest`. No result may be NaN. Does not wait.
    /// Throws InvalidArgument if a slot is unbound, and as a statement does.
    [[nodiscard]] TuningProblem tuning_problem() const;

private:
    void enqueue() override;

    Formula formula_;
};

}  // namespace v2
}  // namespace yoke
