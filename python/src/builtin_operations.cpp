// The built-ins as operations, and the RFI flagger.
#include "binding.hpp"

#include <nanobind/stl/tuple.h>

namespace yoke::python {
namespace {

using Q = const CommandQueue&;
using Operands = std::vector<std::tuple<std::string, Shape, DType>>;

template <typename Builtin>
nb::class_<Builtin, Operation> bind_tunable(nb::module_& module, const char* name, const char* doc) {
    return nb::class_<Builtin, Operation>(module, name, doc, nb::is_final())
        .def("tuning_problem", &Builtin::tuning_problem, without_gil, "The problem of tuning it on the bound arrays.");
}

/// As in NumPy, the shape comes before the dtype.
template <typename Builtin, typename... More>
void construct(Builtin* self, Q queue, const Shape& shape, DType dtype, More... more) {
    new (self) Builtin{queue, dtype, shape, std::move(more)...};
}

std::vector<Elementwise::Operand> operands_from(const Operands& given) {
    std::vector<Elementwise::Operand> operands;
    for (const auto& [name, shape, dtype] : given) operands.push_back({name, dtype, shape});
    return operands;
}

/// Python gets the operation's own object, and no copy.
template <typename Result>
std::function<Result(const Operation&)> given_operation(std::function<Result(const Operation*)> callback) {
    return [call = std::move(callback)](const Operation& operation) { return call(&operation); };
}

void bind_statement_operations(nb::module_& module) {
    bind_tunable<Fill>(module, "Fill", "`fill`, with the slot dest.")
        .def(
            "__init__",
            [](Fill* self, Q queue, const Shape& shape, DType dtype, const Number& number) {
                std::visit([&](auto value) { construct(self, queue, shape, dtype, value); }, number.value);
            },
            "queue"_a, "shape"_a, "dtype"_a, "value"_a)
        .def(
            "set_value",
            [](Fill& operation, const Number& number) {
                std::visit([&](auto value) { operation.set_value(value); }, number.value);
            },
            "value"_a, "Changes the value for later runs.");
    bind_tunable<Elementwise>(module, "Elementwise",
                              "dest = formula(operation), with a slot for each (name, shape, dtype) of the operands.")
        .def(
            "__init__",
            [](Elementwise* self, Q queue, const Shape& shape, DType dtype, const Operands& operands,
               std::function<Expression(const Operation*)> formula) {
                construct(self, queue, shape, dtype, operands_from(operands), given_operation(std::move(formula)));
            },
            "queue"_a, "shape"_a, "dtype"_a, "operands"_a, "formula"_a);
    bind_tunable<Routine>(module, "Routine",
                          "calls(operation), with a slot for each (name, shape, dtype) of the operands.")
        .def(
            "__init__",
            [](Routine* self, Q queue, const Operands& operands, std::function<void(const Operation*)> calls) {
                new (self) Routine{queue, operands_from(operands), given_operation(std::move(calls))};
            },
            "queue"_a, "operands"_a, "calls"_a);
}

void bind_flagger(nb::module_& module) {
    using InputFlags = RfiOptions::InputFlags;
    nb::class_<RfiOptions> options(module, "RfiOptions", "How to flag. The flaggers take these as keywords.");
    bind_enum<InputFlags>(
        options, "InputFlags", "Which samples are known to be bad beforehand.",
        {{"none", InputFlags::none}, {"per_channel", InputFlags::per_channel}, {"per_sample", InputFlags::per_sample}});
    options.def(nb::init<int, float, InputFlags>(), nb::kw_only(), "width"_a = RfiOptions{}.width,
                "sigmas"_a = RfiOptions{}.sigmas, "input_flags"_a = InputFlags::none);

    nb::class_<RfiFlagger, Sequence>(
        module, "RfiFlagger", "Flags interference in the slot src, of channels x baselines, into dest.", nb::is_final())
        .def(
            "__init__",
            [](RfiFlagger* self, Q queue, const Shape& shape, const nb::kwargs& keywords) {
                new (self) RfiFlagger{queue, shape, options_from<RfiOptions>(keywords)};
            },
            "queue"_a, "shape"_a, "options"_a, "The keywords are RfiOptions'.")
        .def("set_baselines", &RfiFlagger::set_baselines, "count"_a,
             "Makes later runs flag only the first so many baselines.")
        .def("tune", &RfiFlagger::tune, without_gil, "Tunes each step on the data in the slots.");

    const auto flags_from = [](const std::optional<AnyArray>& given) {
        return given ? std::optional{RfiStream::Flags{given->array}} : std::nullopt;
    };
    nb::class_<RfiStream>(module, "RfiStream",
                          "Flags arrays that are on the host, however large, in chunks of baselines.")
        .def(
            "__init__",
            [](RfiStream* self, const Context& context, const Shape& shape, std::optional<std::int64_t> chunk,
               const nb::kwargs& keywords) {
                new (self) RfiStream{context, shape, options_from<RfiOptions>(keywords), chunk};
            },
            "context"_a, "shape"_a, "chunk_baselines"_a = nb::none(), "options"_a, "The keywords are RfiOptions'.")
        .def(
            "tune",
            [=](RfiStream& stream, const AnyArray& src, const std::optional<AnyArray>& input_flags) {
                stream.tune(RfiStream::Visibilities{src.array}, flags_from(input_flags));
            },
            "src"_a, "input_flags"_a = nb::none(), without_gil, "Tunes each step on the first chunk.")
        .def(
            "run",
            [=](RfiStream& stream, const AnyArray& src, const AnyArray& dest,
                const std::optional<AnyArray>& input_flags) {
                stream.run(RfiStream::Visibilities{src.array}, RfiStream::Flags{dest.array}, flags_from(input_flags));
            },
            "src"_a, "dest"_a, "input_flags"_a = nb::none(), without_gil,
            "Waits for the result. The copies overlap most if the arrays are pinned.");
}

}  // namespace

void bind_builtin_operations(nb::module_& module) {
    bind_tunable<Transpose>(module, "Transpose", "`transpose` from the slot src to dest.")
        .def("__init__", &construct<Transpose>, "queue"_a, "shape"_a, "dtype"_a);
    bind_tunable<Percentile5>(module, "Percentile5", "`percentile5` from the slot src to dest.")
        .def("__init__", &construct<Percentile5>, "queue"_a, "shape"_a, "dtype"_a);
    bind_tunable<ReduceRows>(module, "ReduceRows", "`reduce_rows` from the slot src to dest.")
        .def("__init__", &construct<ReduceRows, Reduction>, "queue"_a, "shape"_a, "dtype"_a, "reduction"_a);
    bind_tunable<Reduce>(module, "Reduce", "Reduces all of the slot src into dest.")
        .def("__init__", &construct<Reduce, Reduction>, "queue"_a, "shape"_a, "dtype"_a, "reduction"_a);
    bind_tunable<MaskedSum>(module, "MaskedSum", "`masked_sum` from the slots src and weights to dest.")
        .def("__init__", &construct<MaskedSum, Summand>, "queue"_a, "shape"_a, "dtype"_a, "summand"_a = Summand::value);
    nb::class_<Fft, Operation>(
        module, "Fft", "`fft`, with the slots src, dest and scratch. `shape` is the real end's, if there is one.",
        nb::is_final())
        .def(
            "__init__",
            [](Fft* self, Q queue, const Shape& shape, DType src, DType dest, int axes, bool inverse) {
                new (self) Fft{queue, src, dest, shape, {axes, inverse}};
            },
            "queue"_a, "shape"_a, "src_dtype"_a, "dest_dtype"_a, nb::kw_only(), "axes"_a = 1, "inverse"_a = false,
            without_gil);
    bind_statement_operations(module);
    bind_flagger(module);
}

}  // namespace yoke::python
