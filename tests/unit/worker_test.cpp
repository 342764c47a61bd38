// `yoke tune PROBLEM.json` on PoCL, where a kernel can safely crash or hang.
#include "support/system.hpp"
#include "unit/fixtures.hpp"

#include <nlohmann/json.hpp>

namespace {

struct Worker {
    test::TemporaryFolder folder;
    std::map<std::string, std::string> variables = test::on_pocl();

    Worker() { variables["YOKE_TUNE_DB"] = folder / "db"; }

    /// MODE 1 crashes, 2 hangs and 3 is wrong. The first mode is the default.
    void write_problem(const std::string& modes) const {
        test::write_file(folder / "k.kernel", R"(KERNEL void k(volatile GLOBAL int* out) {
            if (MODE == 1) out[1L << 44] = 1;
            while (MODE == 2) out[0] = 0;
            out[0] = MODE == 3 ? 6 : 5;
        })");
        test::write_file(folder / "p.json", R"({
            "ConfigurationSpace": {"TuningParameters": [{"Name": "MODE", "Type": "int", "Default": 0, "Values": ")" +
                                                modes + R"("}]},
            "KernelSpecification": {"Language": "Yoke", "KernelName": "k", "KernelFile": "k.kernel",
                "GlobalSizeType": "OpenCL", "GlobalSize": {"X": "1"}, "LocalSize": {"X": "1"},
                "Arguments": [{"Name": "out", "Type": "int32", "MemoryType": "Vector", "Size": 1, "FillValue": 0}]}})");
    }

    /// A kernel with this body over 10 floats `out` and `in`, in groups of WIDTH. The first width is the default.
    [[nodiscard]] test::Outcome tune_body(const std::string& body, std::vector<std::string> flags = {},
                                          const std::string& widths = "[2, 4]") const {
        test::write_file(folder / "k.kernel",
                         "KERNEL void k(GLOBAL float* out, GLOBAL float* in) {\n"
                         "const int i = get_global_id(0); if (i >= 10) return;\n" +
                             body + "\n}");
        test::write_file(folder / "p.json", R"({
            "ConfigurationSpace": {"TuningParameters": [{"Name": "WIDTH", "Type": "int", "Default": 2, "Values": )" +
                                                widths + R"(}]},
            "KernelSpecification": {"Language": "Yoke", "KernelName": "k", "KernelFile": "k.kernel",
                "GlobalSize": {"X": "10"}, "LocalSize": {"X": "WIDTH"}, "Arguments": [
                    {"Type": "float", "MemoryType": "Vector", "Size": 10, "AccessType": "WriteOnly"},
                    {"Type": "float", "MemoryType": "Vector", "Size": 10, "AccessType": "ReadOnly", "FillValue": 1}]}})");
        flags.insert(flags.begin(), {"tune", folder / "p.json"});
        return yoke_command(flags);
    }

    [[nodiscard]] test::Outcome yoke_command(std::vector<std::string> arguments,
                                             std::vector<std::string> before = {}) const {
        before.push_back(test::built("bin/yoke"));
        before.insert(before.end(), arguments.begin(), arguments.end());
        return test::run(before, variables);
    }

    [[nodiscard]] nlohmann::json results() const {
        return nlohmann::json::parse(test::read_file(folder / "t4.json")).at("results");
    }
};

}  // namespace

TEST_CASE_METHOD(Worker, "a run survives candidates that crash, hang or are wrong") {
    write_problem("[0, 1, 2, 3]");
    CHECK(yoke_command({"tune", folder / "p.json", "--count"}).out == "4\n");
    const test::Outcome outcome = yoke_command({"tune", folder / "p.json", "--time-limit", "6", "--output",
                                                folder / "t4.json", "--report", folder / "r.html"});
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    CHECK_CONTAINS(outcome.out, "4 of 4 configuration(s), 1 wrong, 1 crashed, 1 timed_out");
    CHECK_CONTAINS(outcome.out, "Best:    MODE=0");
    CHECK_CONTAINS(outcome.out, "default configuration");
    CHECK(results().size() == 4);
    CHECK_CONTAINS(test::read_file(folder / "r.html"), "Segmentation fault");

    CHECK_CONTAINS(yoke_command({"db", "list"}).out, "MODE=0");
    CHECK_CONTAINS(yoke_command({"db", "export"}).out, R"("best":{"MODE":0})");
    CHECK(yoke_command({"db", "forget", "k"}).status == 0);
    CHECK_CONTAINS(yoke_command({"db", "forget", "k"}).err, "no problem named 'k'");
}

TEST_CASE_METHOD(Worker, "a killed run resumes with its finished trials, and retries the one that was cut short") {
    write_problem("[0, 2]");
    REQUIRE(yoke_command({"tune", folder / "p.json", "--budget", "1", "--output", folder / "t4.json"}).status == 0);
    const nlohmann::json first = results().at(0).at("times").at("runtimes");
    // Only the command is killed. Its worker, which hangs, must go with it.
    CHECK(yoke_command({"tune", folder / "p.json"}, {"timeout", "--foreground", "-s", "KILL", "5"}).status != 0);
    const test::Outcome outcome =
        yoke_command({"tune", folder / "p.json", "--time-limit", "4", "--output", folder / "t4.json"});
    CHECK_CONTAINS(outcome.out, "2 of 2 configuration(s), 1 timed_out");
    CHECK(results().at(0).at("times").at("runtimes") == first);
}

TEST_CASE_METHOD(Worker, "a run survives a crash even if the store cannot be written") {
    write_problem("[0, 1]");
    variables["YOKE_TUNE_DB"] = "/proc/self/db";
    const test::Outcome outcome = yoke_command({"tune", folder / "p.json"});
    CHECK_CONTAINS(outcome.err, "this run will not be kept");
    CHECK_CONTAINS(outcome.out, "1 crashed");
}

TEST_CASE_METHOD(Worker, "--tolerance and --no-check change the verdicts, and keep them apart") {
    const std::string body = "out[i] = in[i] + WIDTH * 0.001f;";
    CHECK_CONTAINS(tune_body(body).out, "2 of 2 configuration(s), 1 wrong");
    CHECK_CONTAINS(tune_body(body, {"--tolerance", "0.01"}).out, "2 of 2 configuration(s)\n");
    CHECK_CONTAINS(tune_body(body, {"--tolerance", "0.0001"}).out, "1 wrong");
    const std::string unchecked = tune_body(body, {"--no-check"}).out;
    CHECK_CONTAINS(unchecked, "2 of 2 configuration(s)\n");
    CHECK_CONTAINS(unchecked, "Outputs: unchecked");
    CHECK_CONTAINS(tune_body(body, {"--tolerance", "-1"}).err, "--tolerance");
    CHECK_CONTAINS(tune_body(body, {"--tolerance", "1", "--no-check"}).err, "excludes");
}

TEST_CASE_METHOD(Worker, "a kernel gets Kernel Tuner's macros, unless it has variables of their names") {
    CHECK_CONTAINS(tune_body("#if !kernel_tuner || block_size_x != WIDTH || grid_size_x != (9 + WIDTH) / WIDTH\n"
                             "#error\n#endif\nout[i] = in[i];")
                       .out,
                   "2 of 2 configuration(s)\n");
    CHECK_CONTAINS(tune_body("const int block_size_x = 3; out[i] = block_size_x;").out, "2 of 2 configuration(s)\n");
}

TEST_CASE_METHOD(Worker, "a group that the device cannot run is not tried, and a write to an input is wrong") {
    const test::Outcome outcome = tune_body("out[i] = 1; if (WIDTH == 4) in[i] = 0;", {}, "[2, 4, 1000000]");
    CHECK_CONTAINS(outcome.out, "2 of 2 configuration(s), 1 wrong");
    CHECK_CONTAINS(outcome.out, "Best:    WIDTH=2");
}
