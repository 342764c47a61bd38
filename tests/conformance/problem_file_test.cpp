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

#include "snippets/problem-files_1.inc"
    CHECK(best == yoke::Config{{"WIDTH", 2}});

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
