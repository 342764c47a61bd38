#include "conformance/fixture.hpp"
#include "support/system.hpp"

#include <algorithm>

namespace {

using Status = yoke::TuningTrial::Status;
using Check = yoke::TuningResult::Check;

// Every fault is quicker than every right candidate.
constexpr auto source = R"(
KERNEL void add(GLOBAL float* out, GLOBAL float* total, GLOBAL uint* spin) {
    uint x = spin[0];
    for (int i = 0; i < (MODE == 0 ? 300000 : MODE == 1 ? 3000000 : 1); ++i) x = (x ^ (x >> 7)) * 1664525u + 1u;
    spin[0] = x;
    total[0] += 1;
    if (MODE != 2) out[0] = MODE == 3 ? NAN : MODE == 4 ? 7.001f : 7.0f;
#if MODE == 5
    no such thing;
#endif
})";

struct Tuning : OnDevice {
    test::TemporaryFolder folder;
    test::ScopedVariable store{"YOKE_TUNE_DB", folder / "tuning.db"};
    yoke::DeviceArray<float> out = poisoned<float>(1);
    yoke::DeviceArray<float> total = upload(std::vector{10.0F});
    yoke::TuningProblem problem{.name = "add", .source = source, .in_place = {total}};

    Tuning() {
        problem.prepare = [this, spin = upload(std::vector{1U})](const yoke::Config& config) {
            const yoke::Kernel kernel = context.compile(source, {.defines = config.defines()}).kernel("add");
            const yoke::Grid grid{{1}, {config.get<int>("MODE") == 6 ? 2 : 1}};
            return
                [this, kernel, grid, spin](yoke::CommandQueue& timed) { timed.launch(kernel, grid, out, total, spin); };
        };
    }
};

Status status_of(const yoke::TuningResult& result, int mode) {
    const auto trial = std::ranges::find(result.trials, yoke::Config{{"MODE", mode}}, &yoke::TuningTrial::config);
    REQUIRE(trial != result.trials.end());
    return trial->status;
}

}  // namespace

TEST_CASE_METHOD(Tuning, "a candidate that is fastest but wrong loses, and every trial keeps its status",
                 "[threads][event-times]") {
    problem.space.add("MODE", {0, 1, 2, 3, 4, 5, 6});
    problem.expect(out, std::vector{7.0F});
    problem.expect(total, std::vector{11.0F});
    const yoke::TuningResult result = yoke::tune(context, problem, {.flush_cache = true});
    CHECK(result.best == yoke::Config{{"MODE", 0}});
    CHECK(result.check == Check::reference);
    CHECK(status_of(result, 1) == Status::ok);
    for (const int mode : {2, 3, 4}) CHECK(status_of(result, mode) == Status::wrong);
    CHECK(status_of(result, 5) == Status::compile_failed);
    CHECK(status_of(result, 6) == Status::launch_failed);
    CHECK(download(total)[0] == 10);
}

TEST_CASE_METHOD(Tuning, "with no reference, outputs are held against the default's, also in a resumed run",
                 "[threads][event-times]") {
    problem.space.add("MODE", {4, 1, 0});
    problem.default_config = {{"MODE", 1}};
    problem.outputs.push_back({out});
    CHECK(yoke::tune(context, problem, {.search = {.budget = 1}}).trials.size() == 1);
    const yoke::TuningResult result = yoke::tune(context, problem);
    CHECK(result.best == yoke::Config{{"MODE", 0}});
    CHECK(result.check == Check::default_config);
    CHECK(status_of(result, 4) == Status::wrong);
}

TEST_CASE_METHOD(Tuning, "a default that writes NaN is no reference, and with no outputs nothing is checked",
                 "[threads]") {
    problem.space.add("MODE", {3, 0});
    problem.default_config = {{"MODE", 3}};
    CHECK(yoke::tune(context, problem).check == Check::unchecked);
    problem.outputs.push_back({out});
    const yoke::TuningResult result = yoke::tune(context, problem, {.afresh = true});
    CHECK(result.best == yoke::Config{{"MODE", 0}});
    CHECK(result.check == Check::first_working);
}

TEST_CASE_METHOD(Tuning, "if every candidate fails, the error shows why", "[threads]") {
    problem.space.add("MODE", {0, 5});
    problem.outputs.push_back(
        {.array = out, .accept = [](const yoke::Array& value) { return yoke::HostArray<float>{value}(0) == 8; }});
    CHECK_FAILS(Error, "1 compile_failed, such as MODE=5: cannot compile", yoke::autotune(context, problem));
    CHECK_FAILS(Error, "1 wrong, such as MODE=0: output 1: it was not accepted", yoke::autotune(context, problem));
}

DEVICE_TEST("a candidate that is wrong far into a large output is refused, by its first wrong element") {
    const std::vector<float> values = random.values<float>(300007);
    const auto right = upload(values);
    const auto out = poisoned<float>(values.size());
    yoke::TuningProblem problem{.name = "far into the output"};
    problem.space.add("FIRST_WRONG", {300007, 300006, 131072});
    problem.expect(out, values);
    problem.prepare = [&](const yoke::Config& config) {
        return [&, first = config.get<int>("FIRST_WRONG")](yoke::CommandQueue& timed) {
            timed.copy(right.view(yoke::Slice{0, first}), out.view(yoke::Slice{0, first}));
        };
    };
    for (const yoke::TuningTrial& trial : yoke::tune(context, problem).trials) {
        const int first = trial.config.get<int>("FIRST_WRONG");
        CHECK((trial.status == yoke::TuningTrial::Status::ok) == (first == 300007));
        if (first != 300007) CHECK_CONTAINS(trial.message, "element " + std::to_string(first) + " is");
    }
}
