#include "conformance/fixture.hpp"
#include "support/system.hpp"

namespace {

/// A kernel whose output depends a little on WIDTH, so that only a loose check passes both widths.
struct WrittenProblem : OnDevice {
    test::TemporaryFolder folder;
    std::string path = folder / "problem.json";
    test::ScopedVariable store{"YOKE_TUNE_DB", folder / "tuning.db"};

    void write(const std::string& language, const std::string& budget_key = "Budget") const {
        test::write_file(folder / "k.kernel",
                         "KERNEL void nudge(GLOBAL float* out) { out[get_global_id(0)] = 1 + WIDTH * 0.001f; }");
        test::write_file(path, R"({
            "ConfigurationSpace": {"TuningParameters": [{"Name": "WIDTH", "Type": "int", "Default": 2, "Values": [2, 4]}]},
            ")" + budget_key + R"(": {"Type": "ConfigurationCount", "BudgetValue": 2},
            "KernelSpecification": {"Language": ")" +
                                   language + R"(", "KernelName": "nudge", "KernelFile": "k.kernel",
                "GlobalSizeType": "OpenCL", "GlobalSize": {"X": "12"}, "LocalSize": {"X": "WIDTH"},
                "Arguments": [{"Type": "float", "MemoryType": "Vector", "Size": 12, "AccessType": "WriteOnly"}]}})");
    }

    [[nodiscard]] std::optional<yoke::Config> stored(const yoke::ProblemFileOptions& options) const {
        return yoke::find_tuned(context, yoke::ProblemFile{path, options}.tuning_problem(context));
    }

    [[nodiscard]] std::ptrdiff_t passing(const yoke::ProblemFileOptions& options) const {
        const yoke::TuningResult result = yoke::tune(context, yoke::ProblemFile{path, options}.tuning_problem(context));
        return std::ranges::count(result.trials, yoke::TuningTrial::Status::ok, &yoke::TuningTrial::status);
    }
};

}  // namespace

TEST_CASE_METHOD(WrittenProblem, "a program finds the winner that the command stored for a file", "[tuning][process]") {
    write("Yoke");
    CHECK_FALSE(stored({}));
    REQUIRE(test::run({test::built("bin/yoke"), "tune", path}).status == 0);
    CHECK(stored({}) == yoke::Config{{"WIDTH", 2}});

    const auto out = poisoned<float>(12);
#include "snippets/problem-files_1.inc"
    CHECK(best == yoke::Config{{"WIDTH", 2}});
    CHECK(download(out) == std::vector(12, 1 + 2 * 0.001F));
    CHECK_FAILS(InvalidArgument, "is not in the space", file.compile(context, {{"WIDTH", 3}}));

    yoke::TuningProblem problem = file.tuning_problem(context);
    problem.prepare = [](const yoke::Config&) -> yoke::TuningProblem::Work { throw yoke::Error{"it was tuned again"}; };
    CHECK(yoke::autotune(context, problem) == yoke::Config{{"WIDTH", 2}});
}

TEST_CASE_METHOD(WrittenProblem, "a problem file's options loosen its check", "[tuning]") {
    write("Yoke");
    CHECK(passing({}) == 1);
    CHECK(passing({.tolerance = 0.01}) == 2);
    CHECK(passing({.check = false}) == 2);
    CHECK_FAILS(InvalidArgument, "the tolerance is -1", yoke::ProblemFile(path, {.tolerance = -1}));
}

TEST_CASE_METHOD(WrittenProblem, "a problem file gives its space, budget, language and warnings", "[tuning]") {
    write("Yoke");
    CHECK(yoke::ProblemFile::load_space(path).count() == 2);
    CHECK(yoke::ProblemFile{path}.search_options().budget == 2U);
    CHECK(yoke::ProblemFile{path}.runs_on(info));

    write(info.capabilities.native_language == yoke::Language::cuda ? "OpenCL" : "CUDA", "Budgte");
    std::string heard;
    const yoke::ProblemFile foreign{path, {.on_warning = [&](const std::string& warning) { heard += warning; }}};
    CHECK_CONTAINS(heard, "is 'Budget' meant?");
    CHECK_FALSE(foreign.runs_on(info));
    CHECK_FAILS(Unsupported, "does not compile", foreign.tuning_problem(context));
}

TEST_CASE_METHOD(WrittenProblem, "a file can have a reference kernel, flags as parameters, and metrics",
                 "[tuning][process]") {
    test::write_file(folder / "k.kernel", R"(
        #ifndef EXTRA
        #define EXTRA 0
        #endif
        KERNEL void ramp(GLOBAL int* out, int n) { out[get_global_id(0)] = get_global_id(0) + EXTRA; })");
    test::write_file(folder / "plain.kernel",
                     "KERNEL void plain(GLOBAL int* out, int n) { while (n--) out[n] = n + 1; }");
    const auto write_with = [&](const std::string& metric) {
        test::write_file(path, R"({
            "ConfigurationSpace": {"TuningParameters": [{"Name": "FLAG", "Type": "string", "Values": ["", "-DEXTRA=1"]}]},
            "Metrics": [{"Name": "<items>", "Expression": ")" +
                                   metric + R"("}, {"Name": "power", "Expression": "energy / time"}],
            "KernelSpecification": {"Language": "Yoke", "KernelName": "ramp", "KernelFile": "k.kernel",
                "CompilerOptions": ["${FLAG}"], "GlobalSize": {"X": 12}, "LocalSize": {"X": 4},
                "ReferenceKernel": {"KernelName": "plain", "KernelFile": "plain.kernel", "GlobalSize": {}, "LocalSize": {}},
                "Arguments": [{"Type": "int32", "MemoryType": "Vector", "Size": 12},
                              {"Name": "n", "Type": "int32", "MemoryType": "Scalar", "FillValue": 12}]}})");
    };
    write_with("n * time / time");
    const test::Outcome outcome = test::run({test::built("bin/yoke"), "tune", path, "--strategy", "random", "--output",
                                             folder / "t4.json", "--report", folder / "report.html"});
    INFO(outcome.err);
    CHECK_CONTAINS(outcome.out, "1 wrong\nBest:    FLAG=-DEXTRA=1\n");
    CHECK_CONTAINS(outcome.out, "<items>: 12\npower:   –\nOutputs: checked against the reference");
    CHECK_CONTAINS(test::read_file(folder / "t4.json"), R"("name": "<items>")");
    CHECK_CONTAINS(test::read_file(folder / "report.html"), "<th>&lt;items&gt;");
    CHECK_CONTAINS(test::run({test::built("bin/yoke"), "tune", path, "--device", "no such"}).err, "no such");

    write_with("m / time");
    CHECK_FAILS(InvalidArgument, "Metrics[0].Expression: the name 'm' is not defined", yoke::ProblemFile{path});
}
