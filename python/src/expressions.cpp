// Element-wise expressions, and the statements that compute them.
#include "binding.hpp"

namespace yoke::python {
namespace {

// One type for each count of operands, so that a hundred functions share two wrappers.
using Unary = Expression (*)(const Expression&);
using Binary = Expression (*)(const Expression&, const Expression&);

void define(nb::module_& module, const char* name, Unary function) {
    module.def(name, function, "x"_a, "Element-wise, as in NumPy. The result is a formula, for queue.eval.");
}

void define(nb::module_& module, const char* name, Binary function) {
    // C++'s `/` truncates integers.
    if (name != std::string_view{"quotient"})
        module.def(name, function, "x1"_a, "x2"_a,
                   "Element-wise, as in NumPy. The result is a formula, for queue.eval.");
}

void bind_functions(nb::module_& module) {
    // clang-format off
#define YOKE_BIND_UNARY(name, call) define(module, #name, Unary{[](const Expression& x) { return call(x); }});
#define YOKE_BIND_BINARY(name, call) \
    define(module, #name, Binary{[](const Expression& x, const Expression& y) { return call(x, y); }});
#define YOKE_BIND_HIDDEN(name, call)
#define YOKE_FUNCTION(form, name, ...) YOKE_BIND_##form(name, yoke::name)
#define YOKE_OPERATOR(form, name, symbol, ...) YOKE_BIND_##form(name, yoke::operator symbol)
#include <yoke/functions.inc>
    YOKE_BIND_UNARY(abs, yoke::abs)
    YOKE_BIND_UNARY(conj, yoke::conj)
    YOKE_BIND_UNARY(sqrt, yoke::sqrt)
    YOKE_BIND_BINARY(pow, yoke::pow)
    // clang-format on
}

/// Gives arrays or formulas Python's operators.
template <typename Class>
void bind_operators(Class type) {
    // A method that does not know its other operand leaves the operator to that.
    const auto binary = [&](const std::string& name, Binary function, bool reflects) {
        type.def(("__" + name + "__").c_str(), function, nb::is_operator());
        if (reflects)
            type.def(("__r" + name + "__").c_str(),
                     [function](const Expression& y, const Expression& x) { return function(x, y); },
                     nb::is_operator());
    };
    using E = const Expression&;
    binary(
        "add", [](E x, E y) { return x + y; }, true);
    binary(
        "sub", [](E x, E y) { return x - y; }, true);
    binary(
        "mul", [](E x, E y) { return x * y; }, true);
    binary("truediv", divide<>, true);
    binary("floordiv", floor_divide<>, true);
    binary("mod", remainder<>, true);
    binary(
        "pow", [](E x, E y) { return pow(x, y); }, true);
    binary(
        "and", [](E x, E y) { return x & y; }, true);
    binary(
        "or", [](E x, E y) { return x | y; }, true);
    binary(
        "xor", [](E x, E y) { return x ^ y; }, true);
    binary(
        "lshift", [](E x, E y) { return x << y; }, true);
    binary(
        "rshift", [](E x, E y) { return x >> y; }, true);
    binary(
        "eq", [](E x, E y) { return x == y; }, false);
    binary(
        "ne", [](E x, E y) { return x != y; }, false);
    binary(
        "lt", [](E x, E y) { return x < y; }, false);
    binary(
        "le", [](E x, E y) { return x <= y; }, false);
    binary(
        "gt", [](E x, E y) { return x > y; }, false);
    binary(
        "ge", [](E x, E y) { return x >= y; }, false);
    type.def("__neg__", Unary{[](E x) { return -x; }})
        .def("__pos__", Unary{[](E x) { return +x; }})
        .def("__invert__", Unary{[](E x) { return ~x; }})
        .def("__abs__", Unary{[](E x) { return abs(x); }})
        .def(
            "astype", [](E x, DType dtype) { return cast(x, dtype); }, "dtype"_a, "The same as yoke.cast.");
    type.attr("__hash__") = nb::none();
    // So that NumPy's scalars leave their operators to these.
    type.attr("__array_ufunc__") = nb::none();
}

/// A method that only says what to write instead.
template <typename Class>
void refuse(Class type, const std::string& name, const char* advice) {
    const std::string signature = "def " + name + "(self, *args: object, **kwargs: object) -> typing.NoReturn";
    type.def(
        name.c_str(),
        [advice](nb::handle /*self*/, const nb::args& /*arguments*/, const nb::kwargs& /*keywords*/) {
            throw nb::type_error(advice);
        },
        nb::sig(signature.c_str()));
}

void bind_refusals() {
    constexpr const char* no_truth =
        "an array or an expression has no truth value: for an element-wise choice use &, |, ~ or yoke.where, and for "
        "one answer queue.eval(yoke.all_of(x)).get(queue)";
    refuse(bound<Array>(), "__bool__", no_truth);
    refuse(bound<Formula>(), "__bool__", no_truth);
    for (const char* name : {"__array__", "__dlpack__", "__iter__", "__float__", "__int__", "get"})
        refuse(bound<Formula>(), name, formula_is_no_array);
    refuse(bound<Formula>(), "__getitem__",
           "an Expression is only a formula, and has no views: index its operands, or queue.eval(expression)");
    refuse(bound<Array>(), "__setitem__",
           "a write needs a queue: use queue.eval(value, out=array[index]), or array[index].set(queue, values)");
    // Without these, Python would quietly bind the name to a formula and leave the array as it was.
    for (const std::string name :
         {"add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift"})
        refuse(bound<Array>(), "__i" + name + "__",
               "an update needs a queue: for x += y, write queue.eval(x + y, out=x)");
}

long double as_real(const Number& number) {
    return std::visit(
        [](auto value) -> long double {
            if constexpr (std::is_arithmetic_v<decltype(value)>) return static_cast<long double>(value);
            throw InvalidArgument{"a range cannot have complex numbers"};
        },
        number.value);
}

Expression range_of(const Number& first, const std::optional<Number>& second, const Number& step,
                    std::optional<DType> type) {
    const Number start = second ? first : Number{std::int64_t{0}};
    const Number stop = second.value_or(first);
    const auto is_real = [](const Number& number) { return std::holds_alternative<double>(number.value); };
    const DType usual = is_real(start) || is_real(stop) || is_real(step) ? dtype<double> : dtype<std::int64_t>;
    return arange(type.value_or(usual), as_real(start), as_real(stop), as_real(step));
}

void bind_other_expressions(nb::module_& module) {
    using E = const Expression&;
    module
        .def("where", &where, "condition"_a, "chosen"_a, "otherwise"_a,
             "`chosen` where the condition is not zero, and `otherwise` elsewhere.")
        .def("clip", &clip, "x"_a, "low"_a, "high"_a, "minimum(maximum(x, low), high).")
        .def(
            "cast", [](E x, DType type) { return cast(x, type); }, "x"_a, "dtype"_a, "NumPy's astype.")
        .def(
            "round_cast", [](E x, DType type) { return round_cast(x, type); }, "x"_a, "dtype"_a,
            "The nearest integer of this dtype. A tie goes to the even one, and NaN gives 0.")
        .def(
            "custom",
            [](DType type, const std::string& code, const nb::args& objects) {
                std::vector<Expression> operands;
                for (const nb::handle object : objects) {
                    const std::optional<Expression> operand = read<Expression>(object);
                    if (!operand) throw nb::type_error("the operands must be arrays, expressions or numbers");
                    operands.push_back(*operand);
                }
                return custom(type, code, operands);
            },
            "dtype"_a, "code"_a, "operands"_a,
            "An expression in the portable dialect, in which the operands are a, b and so on.")
        .def("arange", &range_of, "start"_a, "stop"_a = nb::none(), "step"_a = 1, nb::kw_only(), "dtype"_a = nb::none(),
             "As in NumPy, but it takes no memory.")
        .def(
            "linspace",
            [](double start, double stop, std::int64_t count, bool endpoint, std::optional<DType> type) {
                return linspace(type.value_or(dtype<double>), start, stop, count, endpoint);
            },
            "start"_a, "stop"_a, "num"_a, nb::kw_only(), "endpoint"_a = true, "dtype"_a = nb::none(),
            "As in NumPy, but it takes no memory.")
        .def("expand_dims", &expand_dims, "x"_a, "axis"_a, "The same elements with a new axis of extent 1.")
        .def("roll", &roll, "x"_a, "shift"_a, "axis"_a,
             "The elements moved along an axis. Those that pass one end come back at the other.")
        .def(
            "fftshift", [](E x, const Axes& axes) { return fftshift(x, axes.list); }, "x"_a, "axes"_a = nb::none(),
            "Rolls frequency 0 to the middle.")
        .def(
            "ifftshift", [](E x, const Axes& axes) { return ifftshift(x, axes.list); }, "x"_a, "axes"_a = nb::none(),
            "Rolls it back.")
        .def("take", &take, "x"_a, "indices"_a, "axis"_a = -1,
             "The slices along an axis that the indices name. One that is out of range gives 0.")
        .def("take_along_axis", &take_along_axis, "x"_a, "indices"_a, "axis"_a = -1,
             "The elements that each line of indices names in its own line.");
}

Array destination_for(const CommandQueue& queue, const Expression& value, const std::optional<Array>& out) {
    return out ? *out : Array{queue.context(), value.dtype(), value.shape()};
}

void bind_statements(nb::module_& module) {
    bind_record<StatementKernel>(module, "StatementKernel", "One of the kernels that a statement becomes.")
        .def_ro("name", &StatementKernel::name)
        .def_ro("summary", &StatementKernel::summary)
        .def(
            "source", [](const StatementKernel& kernel) { return kernel.source; }, "In the portable dialect.");
    bound<CommandQueue>()
        .def(
            "eval",
            [](const CommandQueue& queue, const Expression& value, const Array& out) -> const Array& {
                on(queue, out) = value;
                return out;
            },
            "value"_a, nb::kw_only(), "out"_a, nb::rv_policy::none, without_gil,
            "Enqueues the computing of a formula into `out`, converting as astype does, and returns `out`.")
        .def(
            "eval",
            [](const CommandQueue& queue, const Expression& value, const nb::none& /*out*/, std::optional<DType> type) {
                return eval(queue, value, type.value_or(value.dtype()));
            },
            "value"_a, nb::kw_only(), "out"_a = nb::none(), "dtype"_a = nb::none(), without_gil,
            "The same into a new array.")
        .def(
            "explain",
            [](const CommandQueue& queue, const Expression& value, const std::optional<Array>& out) {
                return on(queue, destination_for(queue, value, out)).explain(value);
            },
            "value"_a, nb::kw_only(), "out"_a = nb::none(), without_gil,
            "The kernels that `eval` would run. It enqueues nothing.")
        .def(
            "tuning_problem",
            [](const CommandQueue& queue, const Expression& value, const std::optional<Array>& out) {
                return on(queue, destination_for(queue, value, out)).tuning_problem(value);
            },
            "value"_a, nb::kw_only(), "out"_a = nb::none(), without_gil,
            "The problem of tuning the last of those kernels, which overwrites `out`.");
}

}  // namespace

void bind_expressions(nb::module_& module) {
    nb::class_<Formula>(module, "Expression",
                        "A formula over arrays and numbers. Nothing is computed until queue.eval.")
        .def_prop_ro("dtype", [](const Formula& formula) { return formula.expression.dtype(); })
        .def_prop_ro("shape", [](const Formula& formula) { return formula.expression.shape(); })
        .def_prop_ro("ndim", [](const Formula& formula) { return formula.expression.shape().rank(); })
        .def_prop_ro("real", Unary{real<>})
        .def_prop_ro("imag", Unary{imag<>})
        .def("__repr__", [](const Formula& formula) {
            return nb::str("<yoke.Expression {} {}, for queue.eval>")
                .format(formula.expression.dtype().name(), formula.expression.shape());
        });
    bind_functions(module);
    bind_operators(bound<Array>());
    bind_operators(bound<Formula>());
    bind_refusals();
    bind_other_expressions(module);
    bind_statements(module);
}

}  // namespace yoke::python
