// Statements, which compute an expression and store it in an array.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/autotune.hpp>
#include <yoke/device_array.hpp>
#include <yoke/expression.hpp>
#include <yoke/operation.hpp>
#include <yoke/queue.hpp>

#include <functional>
#include <string>
#include <vector>

namespace yoke {
inline namespace v2 {

/// One of the kernels that a statement becomes.
struct StatementKernel {
    std::string name;     ///< "elementwise" or "reduction", as in the timeline; or "copy", "selection" or the like.
    std::string summary;  ///< A line that says what it reads and writes.
    std::string source;   ///< In the portable dialect, complete. Empty for those others.
};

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
    void operator/=(const Expression& value) const { update(Operator::quotient, value); }

    /// The kernels that `= value` would run, in order. It compiles them, but enqueues nothing.
    /// Throws as a statement does.
    [[nodiscard]] std::vector<StatementKernel> explain(const Expression& value) const;

    /// The problem of tuning the last kernel of statements like `= value`, which overwrites `dest`. No result may be
    /// NaN. Does not wait. Throws as a statement does.
    [[nodiscard]] TuningProblem tuning_problem(const Expression& value) const;

private:
    void update(Operator op, const Expression& value) const;

    CommandQueue queue_;
    Array dest_;
};

}  // namespace detail

/// The left side of a statement: `on(queue, dest) = a * b + 1`, or the same with `+=`, `-=`, `*=` or `/=`.
/// The statement enqueues its work and does not wait. `dest` may overlap the operands.
/// It throws InvalidArgument if the value does not fit `dest`, and Unsupported if it needs
/// double precision that the device lacks.
[[nodiscard]] inline detail::Destination on(const CommandQueue& queue, const Array& dest) {
    return {queue, dest};
}

/// A new dense array of this dtype, to which the value is assigned. Does not wait. Throws as a statement does.
[[nodiscard]] YOKE_API Array eval(const CommandQueue& queue, const Expression& value, DType dtype);

/// The same in the value's own dtype.
[[nodiscard]] inline Array eval(const CommandQueue& queue, const Expression& value) {
    return eval(queue, value, value.dtype());
}

template <detail::Numeric T>
[[nodiscard]] DeviceArray<T> eval(const CommandQueue& queue, const Expression& value) {
    return DeviceArray<T>{eval(queue, value, dtype<T>)};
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
