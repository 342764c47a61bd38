// Tuning problems, and kernels that tune themselves.
#include "arguments.hpp"
#include "binding.hpp"

namespace yoke::python {
namespace {

// Python may keep what it is given, so it gets copies.
using Work = std::function<void(CommandQueue)>;
using Prepare = std::function<Work(Config)>;

struct Progress {
    TuningProgress::Stage stage;
    Config config;
    std::vector<TuningTrial> trials;
    double fraction;
};

/// The tuner's reports of its progress are also the moments at which it answers Ctrl-C.
template <auto Tune>
auto run_tuner(const Context& context, const TuningProblem& given, bool flush_cache, int threads, bool afresh,
               bool measure_energy, const std::optional<std::function<void(Progress)>>& on_progress,
               std::optional<TuningTrial::Status> if_interrupted, std::optional<int> failed_process,
               const nb::kwargs& keywords) {
    const auto report = [&](const TuningProgress& progress) {
        call_python(answer_signals);
        if (on_progress) (*on_progress)({progress.stage, progress.config, progress.trials, progress.fraction});
    };
    TuningOptions options{.search = options_from<SearchOptions>(keywords),
                          .flush_cache = flush_cache,
                          .threads = threads,
                          .afresh = afresh,
                          .on_progress = report,
                          .failed_process = failed_process,
                          .measure_energy = measure_energy};
    if (if_interrupted && options.if_interrupted) {
        options.if_interrupted->status = *if_interrupted;
    } else {
        options.if_interrupted.reset();
    }
    // Another thread could change the original meanwhile.
    const TuningProblem problem = given;  // NOLINT(performance-unnecessary-copy-initialization)
    const WithoutGil released;
    return Tune(context, problem, options);
}

template <auto Tune>
void define_tuner(nb::module_& module, const char* name, const char* doc) {
    module.def(name, &run_tuner<Tune>, "context"_a, "problem"_a, nb::kw_only(), "flush_cache"_a = false,
               "threads"_a = 0, "afresh"_a = false, "measure_energy"_a = false, "on_progress"_a = nb::none(),
               "if_interrupted"_a.none() = TuningTrial::Status::crashed, "failed_process"_a = nb::none(), "search"_a,
               doc);
}

void add_output(TuningProblem& problem, const Array& array, nb::handle expected,
                const std::optional<std::function<nb::object(nb::object)>>& accept, const Tolerance& tolerance) {
    TuningOutput output{.array = array, .tolerance = tolerance};
    if (!expected.is_none()) output.expected = host_copy_of(expected);
    if (accept) {
        output.accept = [accepts = *accept](const Array& on_host) {
            // The tuner uses the memory again.
            return call_python([&] { return static_cast<bool>(nb::bool_{accepts(as_numpy(on_host).attr("copy")())}); });
        };
    }
    problem.outputs.push_back(std::move(output));
}

void bind_problems(nb::module_& module) {
    bind_record<Tolerance>(module, "Tolerance", "A real passes if it is within absolute + relative * abs(expected).")
        .def(nb::init<double, double, bool>(), nb::kw_only(), "relative"_a = Tolerance{}.relative,
             "absolute"_a = Tolerance{}.absolute, "equal_nan"_a = false)
        .def_static("for_reordered_sums", &Tolerance::for_reordered_sums, "dtype"_a,
                    "One that allows for sums that are taken in another order.")
        .def_ro("relative", &Tolerance::relative)
        .def_ro("absolute", &Tolerance::absolute)
        .def_ro("equal_nan", &Tolerance::equal_nan);

    using Objective = TuningProblem::Objective;
    nb::class_<TuningProblem> problems(
        module, "TuningProblem", "Some device work, the ways to configure it, and how to tell that a way is right.");
    bind_enum<Objective>(problems, "Objective", "What the winner has least of.",
                         {{"time", Objective::time}, {"energy", Objective::energy}});
    problems
        .def(
            "__init__",
            [](TuningProblem* self, const std::string& name, const SearchSpace& space, Prepare prepare, int version,
               const std::string& source, const Config& key, const std::optional<Config>& default_config,
               const std::vector<Array>& in_place, const std::vector<Array>& read_only, bool allow_batches,
               Objective objective) {
                new (self) TuningProblem{
                    name, version,  source,    key,           space,    default_config, std::move(prepare),
                    {},   in_place, read_only, allow_batches, objective};
            },
            "name"_a, "space"_a, "prepare"_a, nb::kw_only(), "version"_a = 1, "source"_a = "", "key"_a = nb::dict{},
            "default_config"_a = nb::none(), "in_place"_a = nb::tuple{}, "read_only"_a = nb::tuple{},
            "allow_batches"_a = false, "objective"_a = Objective::time,
            "prepare(config) compiles a candidate, on any thread, and returns a function that enqueues one run on the "
            "queue\n"
            "that it is given. `key` holds what the winner depends on. `in_place` arrays are restored before each run.")
        .def("add_output", &add_output, "array"_a, "expected"_a = nb::none(), nb::kw_only(), "accept"_a = nb::none(),
             "tolerance"_a.sig("Tolerance()") = Tolerance{},
             "An array that candidates write. It must come out as `expected`, or satisfy accept(values), or else as "
             "the default\n"
             "configuration leaves it.")
        .def(
            "expect_outputs_of",
            [](TuningProblem& problem, const Context& context, const Work& reference) {
                problem.expect_outputs_of(context, reference);
            },
            "context"_a, "reference"_a, without_gil,
            "Runs reference(queue) once, and expects of each output what it then holds.")
        .def_ro("name", &TuningProblem::name)
        .def_ro("version", &TuningProblem::version)
        .def_ro("key", &TuningProblem::key)
        .def_prop_ro(
            "space", [](const TuningProblem& problem) { return problem.space; }, "A copy.")
        .def_ro("default_config", &TuningProblem::default_config)
        .def_rw("objective", &TuningProblem::objective)
        .def("__repr__", &repr_of_properties);
    module.def(
        "tuning_problem", &tuning_problem, "calls"_a,
        "Makes the calls, and returns the problem of tuning the first scan, sort, histogram or the like among them.");
}

void bind_results(nb::module_& module) {
    using Status = TuningTrial::Status;
    auto trials = bind_record<TuningTrial>(module, "TuningTrial", "What became of one candidate.");
    bind_enum<Status>(trials, "Status", "Whether it worked, or how it failed.",
                      {{"ok", Status::ok},
                       {"compile_failed", Status::compile_failed},
                       {"launch_failed", Status::launch_failed},
                       {"wrong", Status::wrong},
                       {"crashed", Status::crashed},
                       {"timed_out", Status::timed_out}});
    trials.def_ro("config", &TuningTrial::config)
        .def_ro("status", &TuningTrial::status)
        .def_prop_ro("message", [](const TuningTrial& trial) { return decoded(trial.message); })
        .def_ro("seconds", &TuningTrial::seconds)
        .def_ro("samples", &TuningTrial::samples)
        .def_ro("compile_seconds", &TuningTrial::compile_seconds)
        .def_ro("check_seconds", &TuningTrial::check_seconds)
        .def_ro("finished_after", &TuningTrial::finished_after)
        .def_ro("joules", &TuningTrial::joules);

    using Check = TuningResult::Check;
    nb::class_<TuningResult> results(module, "TuningResult", "The winner, and every trial.");
    bind_enum<Check>(results, "Check", "What the outputs were held against.",
                     {{"reference", Check::reference},
                      {"default_config", Check::default_config},
                      {"first_working", Check::first_working},
                      {"unchecked", Check::unchecked}});
    results.def_ro("best", &TuningResult::best)
        .def_ro("seconds", &TuningResult::seconds)
        .def_ro("check", &TuningResult::check)
        .def_ro("space_size", &TuningResult::space_size)
        .def_ro("trials", &TuningResult::trials)
        .def_ro("joules", &TuningResult::joules)
        .def("__repr__", [](const TuningResult& result) {
            return nb::str("<yoke.TuningResult {} in {:.3g} s, of {} trials>")
                .format(result.best, result.seconds, result.trials.size());
        });

    using Stage = TuningProgress::Stage;
    auto progress = bind_record<Progress>(module, "TuningProgress", "How far a tuning run has got.");
    bind_enum<Stage>(progress, "Stage", "What it is doing.",
                     {{"compiling", Stage::compiling},
                      {"running", Stage::running},
                      {"finished_trial", Stage::finished_trial},
                      {"final_round", Stage::final_round}});
    progress.def_ro("stage", &Progress::stage)
        .def_ro("config", &Progress::config)
        .def_ro("trials", &Progress::trials)
        .def_ro("fraction", &Progress::fraction);
}

void bind_tuned_kernels(nb::module_& module) {
    nb::class_<TunedKernel>(module, "TunedKernel",
                            "A kernel that tunes itself at its first launch on arrays of each dtype and size.")
        .def(
            "__init__",
            [](TunedKernel* self, const Context& context, std::string_view source, std::string_view name,
               const SearchSpace& space, const std::optional<CompileOptions>& compile,
               const std::optional<Tolerance>& tolerance, const std::optional<Config>& reference_config,
               const std::string& reference_kernel, const nb::kwargs& keywords) {
                new (self) TunedKernel{context,
                                       source,
                                       name,
                                       space,
                                       {compile.value_or(CompileOptions{}), options_from<SearchOptions>(keywords),
                                        tolerance, reference_config, reference_kernel}};
            },
            "context"_a, "source"_a, "name"_a, "space"_a, nb::kw_only(), "compile"_a = nb::none(),
            "tolerance"_a = nb::none(), "reference_config"_a = nb::none(), "reference_kernel"_a = "", "search"_a,
            "Each parameter of the space is a macro in the source. Other keywords are SearchOptions'.")
        .def(
            "launch",
            [](const TunedKernel& kernel, const CommandQueue& queue, const std::function<Grid(Config)>& grid,
               const nb::args& objects) {
                const LaunchArguments arguments{objects};
                const WithoutGil released;
                kernel.launch(queue, grid, arguments.list());
            },
            "queue"_a, "grid"_a, "arguments"_a,
            "Enqueues one run of the winner, on grid(config). If there is none yet, it first tunes on these arguments.")
        .def("with_key", &TunedKernel::with_key, "key"_a,
             "The same kernel, whose launches all share the winner of this key.");
}

}  // namespace

void bind_tuning(nb::module_& module) {
    bind_problems(module);
    bind_results(module);
    bind_tuned_kernels(module);
    define_tuner<autotune>(module, "autotune",
                           "The stored winner, or else it tunes and stores one. Other keywords are SearchOptions'.");
    define_tuner<tune>(module, "tune",
                       "Tunes even if a winner is stored, and returns every trial. Other keywords are SearchOptions'.");
    module.def("find_tuned", &find_tuned, "context"_a, "problem"_a, without_gil,
               "The stored winner, or the nearest. It runs nothing.");
}

}  // namespace yoke::python
