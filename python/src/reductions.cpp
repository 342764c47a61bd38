// Reductions as expressions.
#include "binding.hpp"

namespace yoke::python {
namespace {

using Reducer = Expression (*)(const Expression&, const Shape&, const ReductionOptions&);

constexpr const char* reducer_doc = "As in NumPy, over these axes or all. The result is a formula, for queue.eval.";

}  // namespace

void bind_reductions(nb::module_& module) {
    const std::initializer_list<std::pair<const char*, Reducer>> reducers{{"sum", sum},
                                                                          {"prod", prod},
                                                                          {"mean", mean},
                                                                          {"amin", amin},
                                                                          {"amax", amax},
                                                                          {"argmin", argmin},
                                                                          {"argmax", argmax},
                                                                          {"any_of", any_of},
                                                                          {"all_of", all_of},
                                                                          {"count_nonzero", count_nonzero},
                                                                          {"nansum", nansum},
                                                                          {"nanprod", nanprod},
                                                                          {"nanmean", nanmean},
                                                                          {"nanmin", nanmin},
                                                                          {"nanmax", nanmax},
                                                                          {"nanargmin", nanargmin},
                                                                          {"nanargmax", nanargmax},
                                                                          {"median", median}};
    for (const auto& entry : reducers) {
        module.def(
            entry.first,
            [function = entry.second](const Expression& x, const Axes& axes, bool keeps) {
                return function(x, axes.list, {keeps});
            },
            "x"_a, "axis"_a = nb::none(), nb::kw_only(), "keepdims"_a = false, reducer_doc);
    }
    const std::initializer_list<std::pair<const char*, Reducer>> spreads{
        {"var", var}, {"stddev", stddev}, {"nanvar", nanvar}, {"nanstd", nanstd}};
    for (const auto& entry : spreads) {
        module.def(
            entry.first,
            [function = entry.second](const Expression& x, const Axes& axes, bool keeps, double ddof) {
                return function(x, axes.list, {keeps, ddof});
            },
            "x"_a, "axis"_a = nb::none(), nb::kw_only(), "keepdims"_a = false, "ddof"_a = 0, reducer_doc);
    }
    module.def(
        "quantile",
        [](const Expression& x, double q, const Axes& axes, bool keeps) { return quantile(x, q, axes.list, {keeps}); },
        "x"_a, "q"_a, "axis"_a = nb::none(), nb::kw_only(), "keepdims"_a = false, reducer_doc);

    nb::class_<Reduction>(module, "Reduction", "How elements are combined.")
        .def(nb::init<std::string, std::string>(), "expression"_a, "identity"_a,
             "An associative expression in a and b, in the portable dialect, and the value that it leaves unchanged.")
        .def_static("sum", &Reduction::sum, "Integers wrap round.")
        .def_static("min", &Reduction::min, "A NaN wins.")
        .def_static("max", &Reduction::max, "A NaN wins.")
        .def("astype", &Reduction::in, "dtype"_a, "The same, with each element first converted to this dtype.");
    module.def(
        "reduce",
        [](const Expression& x, const Reduction& reduction, const Axes& axes, bool keeps) {
            return reduce(x, reduction, axes.list, {keeps});
        },
        "x"_a, "reduction"_a, "axis"_a = nb::none(), nb::kw_only(), "keepdims"_a = false,
        "A Reduction over these axes or all, as a formula for queue.eval.");
}

}  // namespace yoke::python
