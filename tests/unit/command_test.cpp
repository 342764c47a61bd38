// The `yoke` command, on OpenCL.
#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/system.hpp"
#include "support/trace.hpp"

#include <nlohmann/json.hpp>

namespace {

test::Outcome yoke_command(std::vector<std::string> arguments, const char* backend = "opencl") {
    arguments.insert(arguments.begin(), test::built("bin/yoke"));
    return test::run(arguments, {{"YOKE_BACKEND", backend}});
}

}  // namespace

TEST_CASE("yoke devices lists devices, and why a backend is missing") {
    const test::Outcome text = yoke_command({"devices"}, "deferred");
    CHECK(text.status == 0);
    CHECK_CONTAINS(text.out, "Fast Chip  (default)");
    CHECK_CONTAINS(text.out, "future    missing: ");

    const auto report = nlohmann::json::parse(yoke_command({"devices", "--json"}, "deferred").out);
    const auto& devices = report.at("devices");
    const auto chosen = std::ranges::find_if(devices, [](const auto& device) { return device.at("default") == true; });
    REQUIRE(chosen != devices.end());
    CHECK(chosen->at("selector") == "deferred:0");
    CHECK(chosen->at("free_memory") == 64 << 20);
}

TEST_CASE("yoke tune transposes a .npy file") {
    const test::TemporaryFolder folder;
    std::vector<std::int16_t> values = test::Random{1}.values<std::int16_t>(131 * 77);
    const auto input = yoke::HostArray<std::int16_t>::borrow(values.data(), {131, 77});
    yoke::save_npy(folder / "in.npy", input);
    const test::Outcome outcome =
        yoke_command({"tune", "--builtin", "transpose", "--input", folder / "in.npy", "--output", folder / "out.npy"});
    CHECK_CONTAINS(outcome.out, "TILE_ROWS=");
    CHECK_CONTAINS(outcome.out, "% of the device's copy rate");
    CHECK_CONTAINS(outcome.err, "100%");
    REQUIRE(outcome.status == 0);
    CHECK(yoke::load_npy<std::int16_t>(folder / "out.npy").to_vector() == input.permute({1, 0}).to_vector());
}

TEST_CASE("yoke tune stores a winner for every built-in") {
    const test::Outcome outcome = yoke_command({"tune", "--builtin", "all", "--shape", "40x50", "--budget", "1"});
    CHECK(outcome.status == 0);
    const std::string stored = yoke_command({"db", "list"}).out;
    for (const char* name :
         {"transpose", "reduction", "ranks_by_", "elementwise", "running_totals", "compress", "draw"}) {
        CHECK_CONTAINS(stored, std::string{"yoke."} + name);
    }
}

TEST_CASE("on an OpenCL GPU, other processes compile the candidates", "[several-cores]") {
    const test::TemporaryFolder folder;
    test::write_file(folder / "k.kernel",
                     "KERNEL void k(GLOBAL int* out) { int sizes[N - 1] = {1}; *out = sizes[0]; }");
    test::write_file(folder / "problem.json", R"({
        "ConfigurationSpace": {"TuningParameters": [{"Name": "N", "Type": "int", "Values": [0, 2, 3]}]},
        "KernelSpecification": {"Language": "Yoke", "KernelName": "k", "KernelFile": "k.kernel", "GlobalSize": {},
            "LocalSize": {}, "Arguments": [{"Type": "int32", "MemoryType": "Vector", "Size": 1}]}})");
    const test::Outcome outcome = test::run({test::built("bin/yoke"), "tune", folder / "problem.json"},
                                            {{"YOKE_BACKEND", "opencl"},
                                             {"YOKE_TRACE", folder / "trace.json"},
                                             {"YOKE_CACHE_DIR", folder / "cache"},
                                             {"ASAN_OPTIONS", "verify_asan_link_order=0:detect_leaks=0"},
                                             {"LD_PRELOAD", test::built("doubles/posing-opencl.so")}});
    INFO(outcome.err);
    CHECK_CONTAINS(outcome.out, "3 of 3 configuration(s), 1 compile_failed");
    int compiles = 0;
    for (const test::TraceSlice& slice : test::read_trace(folder / "trace.json")) {
        if (slice.name != "compile k.kernel") continue;
        CHECK(slice.facts.at("cached") == "true");
        ++compiles;
    }
    CHECK(compiles >= 2);
}

TEST_CASE("yoke tune names the cause of bad input") {
    const test::TemporaryFolder folder;
    yoke::save_npy(folder / "vector.npy", yoke::HostArray<float>{{0}});
    const auto complaint = [](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"tune", "--builtin", "transpose"});
        const test::Outcome outcome = yoke_command(arguments);
        CHECK(outcome.status != 0);
        return outcome.err;
    };
    for (const char* shape : {"12", "12x", "0x4", "3x4x5", "99999999999999999999x1"}) {
        CHECK_CONTAINS(complaint({"--shape", shape}), "not two positive sizes");
    }
    CHECK_CONTAINS(complaint({"--shape", "9999999x9999999"}), "cannot allocate");
    CHECK_CONTAINS(complaint({"--dtype", "real"}), "'real' is not a dtype");
    CHECK_CONTAINS(complaint({"--input", folder / "none.npy"}), "none.npy: No such file");
    CHECK_CONTAINS(complaint({"--input", folder / "vector.npy"}), "has the shape (0,)");
    CHECK_CONTAINS(complaint({"--input", "a.npy", "--shape", "2x2"}), "excludes");
}

TEST_CASE("yoke bench checks and reports every row", "[bench]") {
    const test::Outcome outcome = yoke_command({"bench", "--small", "--json"});
    INFO(outcome.out << outcome.err);
    REQUIRE(outcome.status == 0);
    const auto rows = nlohmann::json::parse(outcome.out).at("rows");
    CHECK(rows.size() >= 8);
    for (const auto& row : rows) CHECK((row.contains("skipped") || row.at("ratio") > 0));
    CHECK_CONTAINS(yoke_command({"bench", "nonsense"}).err, "transpose-f32");
}
