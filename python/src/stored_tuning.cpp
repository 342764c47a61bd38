// Tuning's files: the store, and problems in the T1 format.
#include "binding.hpp"

namespace yoke::python {
namespace {

using Path = std::filesystem::path;

void bind_store(nb::module_& module) {
    bind_record<StoredTuning>(module, "StoredTuning", "One problem on one device.")
        .def_ro("name", &StoredTuning::name)
        .def_ro("version", &StoredTuning::version)
        .def_ro("key", &StoredTuning::key)
        .def_ro("device", &StoredTuning::device)
        .def_ro("platform", &StoredTuning::platform)
        .def_ro("driver", &StoredTuning::driver)
        .def_ro("best", &StoredTuning::best)
        .def_ro("seconds", &StoredTuning::seconds)
        .def_ro("trials", &StoredTuning::trials);
    bind_record<TuningStore>(module, "TuningStore", "The file in which tuning keeps its trials and winners.")
        .def(
            "__init__",
            [](TuningStore* self, const std::optional<Path>& path) {
                new (self) TuningStore{path ? TuningStore{*path} : TuningStore{}};
            },
            "path"_a = nb::none(), "By default the one that autotune uses.")
        .def_prop_ro("path", &TuningStore::path)
        .def("list", &TuningStore::list, without_gil, "Every problem, on each device.")
        .def("export_text", &TuningStore::export_text, without_gil, "The winners, a line each.")
        .def("import_text", &TuningStore::import_text, "text"_a, without_gil,
             "Merges an export, and returns how many winners it took.")
        .def("forget", &TuningStore::forget, "name"_a, without_gil,
             "Removes the problems of this name, and returns how many there were.");
}

void warn(const std::string& message) {
    if (PyErr_WarnEx(PyExc_UserWarning, decoded(message).c_str(), 1) != 0) throw nb::python_error{};
}

/// Runs a function that reads a file, and then gives its warnings as Python's.
template <typename Read>
auto with_warnings(std::optional<double> tolerance, bool check, const Read& read_file) {
    const auto warnings = std::make_shared<std::vector<std::string>>();
    auto result = read_file(
        ProblemFileOptions{tolerance, check, [warnings](const std::string& message) { warnings->push_back(message); }});
    std::ranges::for_each(*warnings, warn);
    return result;
}

void bind_problem_files(nb::module_& module) {
    nb::class_<ProblemFile> files(module, "ProblemFile", "A tuning problem that is written down in the T1 format.");
    bind_record<ProblemFile::Compiled>(files, "Compiled", "The kernel and its grid for one configuration.")
        .def_ro("program", &ProblemFile::Compiled::program)
        .def_ro("kernel", &ProblemFile::Compiled::kernel)
        .def_ro("grid", &ProblemFile::Compiled::grid);
    files
        .def(
            "__init__",
            [](ProblemFile* self, const Path& path, std::optional<double> tolerance, bool check) {
                new (self) ProblemFile{with_warnings(tolerance, check, [&](const auto& options) {
                    return ProblemFile{path, options};
                })};
            },
            "path"_a, nb::kw_only(), "tolerance"_a = nb::none(), "check"_a = true,
            "The keywords are `yoke tune`'s --tolerance, and the opposite of its --no-check.")
        .def_static(
            "load_space",
            [](const Path& path) {
                return with_warnings({}, true,
                                     [&](const auto& options) { return ProblemFile::load_space(path, options); });
            },
            "path"_a, "Reads only the parameters and the conditions.")
        .def_prop_ro("search_options", &ProblemFile::search_options, "The budget and the seed that the file asks for.")
        .def("runs_on", &ProblemFile::runs_on, "device"_a, "Whether the device compiles the kernel's language.")
        .def("tuning_problem", &ProblemFile::tuning_problem, "context"_a, without_gil,
             "The problem as `yoke tune` poses it, so autotune returns that command's winner.")
        .def("compile", &ProblemFile::compile, "context"_a, "config"_a, without_gil,
             "The kernel and its grid, to launch on your own arrays.")
        .def(
            "metrics",
            [](const ProblemFile& file, const TuningTrial& trial) {
                nb::typed<nb::dict, std::string, std::optional<double>> values;
                for (const ProblemFile::Metric& metric : file.metrics(trial))
                    values[metric.name.c_str()] = metric.value;
                return values;
            },
            "trial"_a, "The file's metrics for a trial, by name.");
}

}  // namespace

void bind_stored_tuning(nb::module_& module) {
    bind_store(module);
    bind_problem_files(module);
}

}  // namespace yoke::python
