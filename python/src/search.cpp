// Search spaces, and the search that needs no device.
#include "binding.hpp"

namespace yoke::python {
namespace {

void add_parameter(SearchSpace& space, std::string name, const nb::iterable& given) {
    if (nb::isinstance<nb::str>(given))
        throw nb::type_error(("the values of " + name + " must be a list, not one string").c_str());
    std::vector<Value> values;
    for (const nb::handle item : given) {
        const std::optional<Value> value = read<Value>(item);
        if (!value) throw nb::type_error(("the values of " + name + " must be ints, floats, bools or strings").c_str());
        values.push_back(*value);
    }
    space.add(std::move(name), std::move(values));
}

nb::dict parameters_of(const SearchSpace& space) {
    nb::dict parameters;
    for (const auto& [name, values] : space.parameters()) parameters[name.c_str()] = values;
    return parameters;
}

void bind_spaces(nb::module_& module) {
    nb::class_<SearchSpace>(module, "SearchSpace",
                            "Every combination of some parameters' values that meets some conditions.")
        .def(
            "__init__",
            [](SearchSpace* self, const nb::kwargs& parameters) {
                SearchSpace space;
                for (const auto& [name, values] : parameters)
                    add_parameter(space, nb::cast<std::string>(name), nb::borrow<nb::iterable>(values));
                new (self) SearchSpace{std::move(space)};
            },
            "parameters"_a, "Each keyword is a parameter, with its values.")
        .def("add", &add_parameter, "name"_a, "values"_a, "Adds a parameter.")
        .def(
            "require",
            [](SearchSpace& space, std::vector<std::string> names, const std::function<nb::object(Config)>& holds) {
                space.require(std::move(names), [holds](const Config& config) {
                    return call_python([&] { return static_cast<bool>(nb::bool_{holds(config)}); });
                });
            },
            "names"_a, "holds"_a, "Adds a condition, which is given a dict of just the named parameters.")
        .def_prop_ro("parameters", &parameters_of)
        .def("count", &SearchSpace::count, "The number of configurations.")
        .def("__contains__", &SearchSpace::contains, "config"_a)
        .def("__repr__", &repr_of_properties);
}

}  // namespace

void bind_search(nb::module_& module) {
    bind_spaces(module);
    bind_enum<Strategy>(module, "Strategy",
                        "`learning` models the scores so far. `random` is there to compare it with.",
                        {{"learning", Strategy::learning}, {"random", Strategy::random}});
    auto results = bind_record<SearchResult>(module, "SearchResult", "What a search found.");
    bind_record<SearchResult::Trial>(results, "Trial", "One evaluation. The score is None if it failed.")
        .def(nb::init<Config, std::optional<double>>(), "config"_a, "score"_a.none())
        .def_ro("config", &SearchResult::Trial::config)
        .def_ro("score", &SearchResult::Trial::score);
    results.def_ro("best", &SearchResult::best)
        .def_ro("best_score", &SearchResult::best_score)
        .def_ro("trials", &SearchResult::trials);

    bind_record<SearchOptions>(module, "SearchOptions",
                               "When a search ends, and how it chooses. With no limit it tries everything.")
        .def(nb::init<std::optional<std::size_t>, std::optional<double>, std::uint64_t, Strategy,
                      std::vector<SearchResult::Trial>>(),
             nb::kw_only(), "budget"_a = nb::none(), "seconds"_a = nb::none(), "seed"_a = 0,
             "strategy"_a = Strategy::learning, "prior"_a = nb::tuple{},
             "`prior` is the trials of an earlier search of a like problem.")
        .def_ro("budget", &SearchOptions::budget)
        .def_ro("seconds", &SearchOptions::seconds)
        .def_ro("seed", &SearchOptions::seed)
        .def_ro("strategy", &SearchOptions::strategy);
    module.def(
        "search",
        [](const SearchSpace& space, const std::function<std::optional<double>(Config)>& score,
           const nb::kwargs& keywords) { return search(space, score, options_from<SearchOptions>(keywords)); },
        "space"_a, "score"_a, "options"_a,
        "Looks for the configuration with the lowest score, where None or NaN is a failure. The keywords are "
        "SearchOptions'.");
}

}  // namespace yoke::python
