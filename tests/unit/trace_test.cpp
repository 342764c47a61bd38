// YOKE_TRACE on the deferred backend.
#include "support/trace.hpp"

#include "support/catch.hpp"
#include "support/system.hpp"

#include <algorithm>

namespace {

struct Tracing {
    test::TemporaryFolder folder;
    test::TemporaryFolder caches;
    std::string path = folder / "trace.json";

    [[nodiscard]] test::Outcome run(const std::string& scenario,
                                    std::map<std::string, std::string> variables = {}) const {
        variables.insert({{"YOKE_TRACE", path},
                          {"YOKE_DEVICE", "deferred:Fast"},
                          {"YOKE_CACHE_DIR", caches.path()},
                          {"YOKE_TUNE_DB", caches / "db"}});
        return test::run_scenario(scenario, variables);
    }

    [[nodiscard]] std::vector<test::TraceSlice> track(const std::string& name) const {
        return test::on_track(test::read_trace(path), name);
    }
};

}  // namespace

TEST_CASE_METHOD(Tracing, "a trace shows compiles, and keeps a user's name as text", "[trace]") {
    test::write_file(path, std::string(100'000, 'x'));
    REQUIRE(run("trace-every-command").status == 0);
    const auto host = track("host");
    REQUIRE(test::summary(host) == "compile add.kernel, compile add.kernel");
    CHECK(host[0].facts.at("cached") == "false");
    CHECK(host[1].facts.at("cached") == "true");
    CHECK(test::summary(track("a \"b\"\\\n\uFFFD")) == "zero 2000");
    CHECK(test::read_file(path).find("unused") == std::string::npos);

    // Each command takes one second on this device, and the recording has two.
    const auto commands = track("main");
    REQUIRE(commands.size() == 8);
    for (const test::TraceSlice& slice : commands)
        CHECK(std::abs(slice.end - slice.start - (slice.category == "replay" ? 2 : 1)) < 1e-6);
}

TEST_CASE_METHOD(Tracing, "a trace waits for no work, and gives no queue's events times", "[trace]") {
    const test::Outcome outcome = run("trace-never-waits");
    CHECK_CONTAINS(outcome.out, "pending\nan event has a time only if");
    CHECK(track("main").size() == 1);
    CHECK(track("queue 2 on Fast Chip").size() == 100);
}

TEST_CASE_METHOD(Tracing, "a trace shows a tuning run round its trials, and does not change their times", "[trace]") {
    CHECK(run("trace-tuning").out == "1");
    const auto host = track("host");
    REQUIRE(host.back().name == "tune adding");
    CHECK(host.back().facts.at("trials") == "2");
    std::map<std::string, std::string> verdicts;
    for (const test::TraceSlice& slice : host) {
        if (slice.category != "trial") continue;
        verdicts[slice.name] = slice.facts.at("status");
        CHECK((slice.start >= host.back().start && slice.end <= host.back().end));
    }
    REQUIRE(verdicts.size() == 2);
    CHECK(verdicts.begin()->second == "\"ok\"");
    CHECK_CONTAINS(verdicts.rbegin()->second, "launch");
    CHECK(!track("tuning").empty());
}

TEST_CASE_METHOD(Tracing, "a killed program leaves most of its trace, as valid JSON", "[trace]") {
    CHECK(run("trace-launch-many", {{"KILL_AT_END", "1"}}).status == 128 + 9);
    CHECK(track("main").size() > 1000);
}

TEST_CASE_METHOD(Tracing, "a full disk ends the trace, but not the program", "[trace]") {
    const test::Outcome outcome = run("trace-outgrow-the-disk");
    CHECK(outcome.status == 0);
    CHECK(outcome.err == "yoke: the trace '" + path + "' ends early: File too large\n");
    CHECK(!track("main").empty());
}

TEST_CASE_METHOD(Tracing, "two processes never share a trace", "[trace]") {
    const std::string name = GENERATE("trace.json", "100%%-%p.json");
    CHECK(run("trace-start-another", {{"YOKE_TRACE", folder / name}}).out == "0");
    std::vector<std::size_t> launches;
    for (const test::fs::path& file : test::files_in(folder)) {
        CHECK(file.filename().string().starts_with(name == "trace.json" ? "trace." : "100%-"));
        CHECK(file.extension() == ".json");
        launches.push_back(test::on_track(test::read_trace(file), "main").size());
    }
    std::ranges::sort(launches);
    CHECK(launches == std::vector<std::size_t>{0, 1});
}

TEST_CASE_METHOD(Tracing, "a bad YOKE_TRACE is an error that says why", "[trace]") {
    const auto error = [&](const std::string& value) { return run("trace-clocks", {{"YOKE_TRACE", value}}).out; };
    CHECK_CONTAINS(error("1"), "YOKE_TRACE is '1', but it takes a file's name");
    CHECK_CONTAINS(error(folder / "a%q"), "only p or % may follow");
    CHECK_CONTAINS(error(folder / "a%"), "only p or % may follow");
    CHECK_CONTAINS(error(folder / "absent/a"), "absent/a' that YOKE_TRACE names: No such file");
    CHECK_CONTAINS(error(folder.path()), "Is a directory");
    CHECK(test::files_in(folder).empty());
}
