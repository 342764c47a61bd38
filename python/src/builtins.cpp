// The built-ins that take a queue, and enqueue their work at once.
#include "binding.hpp"

namespace yoke::python {
namespace {

using Q = const CommandQueue&;
using E = const Expression&;
using A = const Array&;
using C = const Computed&;
using Axis = std::optional<std::int64_t>;

/// A caster within `std::optional` cannot say why it refuses a value, as for a NumPy array.
std::optional<Expression> expression_or_none(nb::handle object) {
    if (object.is_none()) return std::nullopt;
    std::optional<Expression> expression = read<Expression>(object);
    if (!expression) throw nb::type_error("edges and weights must be arrays, expressions or numbers");
    return expression;
}

void bind_matrix_calls(nb::module_& module) {
    bind_enum<Summand>(module, "Summand", "What masked_sum adds up.",
                       {{"value", Summand::value}, {"magnitude", Summand::magnitude}});
    module
        .def("fill", &fill_with, "queue"_a, "dest"_a, "value"_a,
             "Sets every element to a number that fits its dtype. A NumPy record works too, but waits.")
        .def(
            "transpose", [](Q queue, C src, A dest) { transpose(queue, src.array, dest); }, "queue"_a, "src"_a,
            "dest"_a, without_gil, "dest = src.T, for matrices, which may overlap.")
        .def(
            "reduce_rows",
            [](Q queue, C src, A dest, const Reduction& reduction) { reduce_rows(queue, src.array, dest, reduction); },
            "queue"_a, "src"_a, "dest"_a, "reduction"_a, without_gil, "Reduces each row of a matrix.")
        .def(
            "masked_sum",
            [](Q queue, C src, C weights, A dest, Summand summand) {
                masked_sum(queue, src.array, weights.array, dest, summand);
            },
            "queue"_a, "src"_a, "weights"_a, "dest"_a, "summand"_a = Summand::value, without_gil,
            "dest[c] = the sum over r of weights[r] * src[r, c].")
        .def(
            "percentile5", [](Q queue, C src, A dest) { percentile5(queue, src.array, dest); }, "queue"_a, "src"_a,
            "dest"_a, without_gil,
            "For each row, a column of dest: the minimum, the maximum, both quartiles and the median.")
        .def(
            "fft",
            [](Q queue, C src, A dest, int axes, bool inverse) {
                fft(queue, src.array, dest, {axes, inverse});
            },
            "queue"_a, "src"_a, "dest"_a, nb::kw_only(), "axes"_a = 1, "inverse"_a = false, without_gil,
            "Transforms so many of the last axes. Either end may be real, and neither direction scales.");
}

void bind_ordering_calls(nb::module_& module) {
    module
        .def(
            "scan",
            [](Q queue, E src, A dest, const Reduction& reduction, std::int64_t axis, bool exclusive) {
                scan(queue, src, dest, reduction, {axis, exclusive});
            },
            "queue"_a, "src"_a, "dest"_a, "reduction"_a.sig("Reduction.sum()") = Reduction::sum(), nb::kw_only(),
            "axis"_a = -1, "exclusive"_a = false, without_gil, "The running totals along an axis.")
        .def(
            "compress",
            [](Q queue, E condition, E values, A dest, A count, Axis axis) {
                compress(queue, condition, values, dest, count, {axis});
            },
            "queue"_a, "condition"_a, "values"_a, "dest"_a, "count"_a, nb::kw_only(), "axis"_a = nb::none(),
            without_gil,
            "Puts the values where the condition holds at the start of dest. `count` gets how many there are.")
        .def("nonzero", &nonzero, "queue"_a, "condition"_a, "dest"_a, "count"_a, without_gil,
             "The same for the places where it holds.")
        .def(
            "sort",
            [](Q queue, E src, A dest, std::int64_t axis, bool descending) {
                sort(queue, src, dest, {axis, descending});
            },
            "queue"_a, "src"_a, "dest"_a, nb::kw_only(), "axis"_a = -1, "descending"_a = false, without_gil,
            "A stable sort, with NaN last.")
        .def(
            "argsort",
            [](Q queue, E src, A indices, std::int64_t axis, bool descending) {
                argsort(queue, src, indices, {axis, descending});
            },
            "queue"_a, "src"_a, "indices"_a, nb::kw_only(), "axis"_a = -1, "descending"_a = false, without_gil,
            "The indices that would sort src, as int32 or int64.")
        .def(
            "sort_by_key",
            [](Q queue, E keys, E values, A sorted_keys, A sorted_values, std::int64_t axis, bool descending) {
                sort_by_key(queue, keys, values, sorted_keys, sorted_values, {axis, descending});
            },
            "queue"_a, "keys"_a, "values"_a, "sorted_keys"_a, "sorted_values"_a, nb::kw_only(), "axis"_a = -1,
            "descending"_a = false, without_gil, "Sorts the keys, and moves a value with each.")
        .def(
            "top_k",
            [](Q queue, E src, A values, A indices, std::int64_t axis, bool smallest) {
                top_k(queue, src, values, indices, {axis, smallest});
            },
            "queue"_a, "src"_a, "values"_a, "indices"_a, nb::kw_only(), "axis"_a = -1, "smallest"_a = false,
            without_gil, "The greatest elements along an axis, as many as the results have room for.");
}

void bind_counting_calls(nb::module_& module) {
    module
        .def(
            "histogram",
            [](Q queue, E src, A dest, double low, double high, nb::handle edges, nb::handle weights, Axis axis) {
                const HistogramOptions options{low, high, expression_or_none(edges), expression_or_none(weights), axis};
                const WithoutGil released;
                histogram(queue, src, dest, options);
            },
            "queue"_a, "src"_a, "dest"_a, nb::kw_only(), "low"_a = 0, "high"_a = 0, "edges"_a = nb::none(),
            "weights"_a = nb::none(), "axis"_a = nb::none(),
            "Counts values into as many bins as dest has: even ones from low to high, or those between the edges.")
        .def(
            "bincount",
            [](Q queue, E src, A dest, nb::handle weights, Axis axis) {
                const BincountOptions options{expression_or_none(weights), axis};
                const WithoutGil released;
                bincount(queue, src, dest, options);
            },
            "queue"_a, "src"_a, "dest"_a, nb::kw_only(), "weights"_a = nb::none(), "axis"_a = nb::none(),
            "Counts integers, each in the bin of its own number.")
        .def("put", &put, "queue"_a, "dest"_a, "indices"_a, "values"_a, "axis"_a = -1, without_gil,
             "Stores the values in the elements that the indices name.")
        .def("scatter_add", &scatter_add, "queue"_a, "dest"_a, "indices"_a, "values"_a, "axis"_a = -1, without_gil,
             "Adds them to those elements, in no set order.");
}

void bind_random(nb::module_& module) {
    nb::class_<RandomStream>(module, "RandomStream",
                             "The stream of NumPy's Generator(Philox(key=seed)). Its position is on the device.")
        .def(nb::init<const Context&, std::uint64_t>(), "context"_a, "seed"_a, without_gil)
        .def("bits", &RandomStream::bits, "queue"_a, "dest"_a, without_gil, "Integers of 32 or 64 bits, of any value.")
        .def("uniform", &RandomStream::uniform, "queue"_a, "dest"_a, "low"_a = 0, "high"_a = 1, without_gil,
             "Reals from low up to high.")
        .def("normal", &RandomStream::normal, "queue"_a, "dest"_a, "mean"_a = 0, "stddev"_a = 1, without_gil,
             "Normal reals, which are not NumPy's.")
        .def("integers", &RandomStream::integers, "queue"_a, "dest"_a, "low"_a, "high"_a, without_gil,
             "Integers from low up to high, which is left out. They are not NumPy's.")
        .def("skip", &RandomStream::skip, "queue"_a, "count"_a, "dtype"_a = "uint64", without_gil,
             "Moves on as a draw of so many elements would.")
        .def_prop_ro("seed", &RandomStream::seed)
        .def_prop_ro(
            "position", [](const RandomStream& stream) -> Array { return stream.position(); },
            "The count of words used so far, as one element.")
        .def("__repr__", [](const RandomStream& stream) {
            return "<yoke.RandomStream of seed " + std::to_string(stream.seed()) + ">";
        });
}

}  // namespace

void fill_with(const CommandQueue& queue, const Array& dest, nb::handle value) {
    const std::optional<Number> number = read<Number>(value);
    if (!number && !is_numpy_scalar(value)) throw nb::type_error("the value must be a number or a NumPy record");
    // Only a copy reaches pinned memory, or takes a struct whose type is not known when Yoke is compiled.
    if (!number || dest.memory() == Memory::pinned || dest.memory() == Memory::host) {
        const Array element = allocate(queue.context(), dest.dtype(), {});
        if (number) {
            fill_with(queue, element, value);
        } else {
            call_waiting(queue, [&, record = host_copy_of(value)] { element.set(queue, record); });
        }
        const WithoutGil released;
        return queue.copy(element.broadcast_to(dest.shape()), dest);
    }
    const WithoutGil released;
    std::visit([&](auto held) { fill(queue, dest, held); }, number->value);
}

void bind_builtins(nb::module_& module) {
    bind_matrix_calls(module);
    bind_ordering_calls(module);
    bind_counting_calls(module);
    bind_random(module);
}

}  // namespace yoke::python
