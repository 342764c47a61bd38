#include "support/trace.hpp"

#include "support/catch.hpp"
#include "support/system.hpp"

#include <algorithm>
#include <sstream>

namespace {

struct Tracing {
    test::TemporaryFolder folder;
    std::string printed;

    std::vector<test::TraceSlice> trace_of(const std::string& scenario) {
        const test::Outcome outcome = test::run_scenario(scenario, {{"YOKE_TRACE", folder / "trace.json"}});
        CAPTURE(scenario, outcome.out, outcome.err);
        REQUIRE(outcome.status == 0);
        printed = outcome.out;
        return test::read_trace(folder / "trace.json");
    }
};

}  // namespace

TEST_CASE_METHOD(Tracing, "a trace has each queue's commands, in order, with their bytes", "[trace][process]") {
    const auto trace = trace_of("trace-every-command");
    const auto commands = test::on_track(trace, "main");
    REQUIRE(test::summary(commands) ==
            "zero 4000, add, copy device to device 2000, copy device to host 4000, copy host to device 4000, "
            "add, zero 2000, replay");
    for (std::size_t i = 1; i < commands.size() - 1; ++i) CHECK(commands[i].start >= commands[i - 1].end - 1e-8);
    // The replay's slice holds those of its two commands.
    CHECK(commands.back().start >= commands[4].end - 1e-8);
    CHECK(commands.back().start <= commands[5].start + 1e-8);
    CHECK(commands.back().end >= commands[6].end - 1e-8);

    // This queue waited for the other, whose kernel is long.
    const auto later = test::on_track(trace, "a \"b\"\\\n\uFFFD");
    REQUIRE(later.size() == 1);
    CHECK(later[0].start >= commands.back().end - 1e-3);
}

TEST_CASE_METHOD(Tracing, "a trace puts device times on the host's clock", "[trace][process][event-times]") {
    const auto launches = test::on_track(trace_of("trace-clocks"), "main");
    REQUIRE(launches.size() == 3);
    std::istringstream times{printed};
    for (const test::TraceSlice& launch : launches) {
        double before = 0;
        double after = 0;
        REQUIRE(times >> before >> after);
        // A busy host is slow to hear of the clock's probes.
        constexpr double slack = 0.01;
        CHECK(launch.start >= before - slack);
        CHECK(launch.end <= after + slack);
        CHECK(launch.end - launch.start > 5e-4);
    }
}

TEST_CASE_METHOD(Tracing, "a trace shows an FFT", "[trace][process][fft]") {
    CHECK(test::summary(test::on_track(trace_of("trace-transform"), "main")) == "zero 128, fft 128");
}

TEST_CASE_METHOD(Tracing, "a trace has the work that was still queued at exit", "[trace][process]") {
    const auto kernels = [&](const std::string& scenario) {
        return std::ranges::count(trace_of(scenario), "count", &test::TraceSlice::name);
    };
    CHECK(kernels("exit-with-statics") == 2);
    CHECK(kernels("exit-without-unwinding") == 1);
    CHECK(kernels("drop-on-another-thread") == 1);
    CHECK(kernels("fork-after-use") == 2);
}
