// What a tuning run takes from earlier ones, and how it times and measures.
#include "doubles/faults.hpp"
#include "unit/stored.hpp"

#include <dlfcn.h>

#include <numeric>

namespace {

using test::Stored;

std::vector<int> commands_in(const yoke::TuningResult& result) {
    std::vector<int> commands;
    for (const yoke::TuningTrial& trial : result.trials) commands.push_back(trial.config.get<int>("COMMANDS"));
    return commands;
}

std::vector<int> up_to(int last) {
    std::vector<int> values(static_cast<std::size_t>(last));
    std::iota(values.begin(), values.end(), 1);
    return values;
}

}  // namespace

TEST_CASE_METHOD(Stored, "trials outlast a new value, and leave the budget to it", "[tuning]") {
    static_cast<void>(yoke::tune(context, problem({3, 2, 4})));
    std::vector<int> timed;
    const auto note = [&](const yoke::TuningProgress& progress) {
        if (progress.stage == yoke::TuningProgress::Stage::finished_trial)
            timed.push_back(progress.config.get<int>("COMMANDS"));
    };
    const yoke::TuningResult result =
        yoke::tune(context, problem({3, 2, 1}), {.search = {.budget = 1}, .on_progress = note});
    CHECK(commands_in(result) == std::vector{3, 2, 1});
    CHECK(timed == std::vector{1});
    CHECK(result.best == fastest);

    yoke::TuningProblem edited = problem({3, 2, 1, 5});
    edited.source = "another";
    timed.clear();
    static_cast<void>(yoke::tune(context, edited, {.on_progress = note}));
    CHECK(timed.size() == 4);
}

TEST_CASE_METHOD(Stored, "verdicts go with the configuration that they were held against", "[tuning]") {
    const auto writing = [&](const std::vector<int>& values) {
        const yoke::DeviceArray<int> out{context, {1}};
        yoke::TuningProblem made = problem(values);
        made.outputs = {{out}};
        made.prepare = [this, out](const yoke::Config& config) {
            return [this, out, value = config.get<int>("COMMANDS") % 2](yoke::CommandQueue& timed) {
                run(timed, "fill", out, value);
            };
        };
        return made;
    };
    CHECK(yoke::autotune(context, writing({3, 2, 4})) == yoke::Config{{"COMMANDS", 3}});
    CHECK(yoke::autotune(context, writing({2, 4})).get<int>("COMMANDS") % 2 == 0);
}

TEST_CASE_METHOD(Stored, "a store without the optional columns is read while it is locked, and gains them later",
                 "[tuning]") {
    static_cast<void>(yoke::tune(context, problem()));
    std::shared_ptr<sqlite3> lock =
        after("ALTER TABLE problems DROP COLUMN source; ALTER TABLE trials DROP COLUMN joules; BEGIN IMMEDIATE");
    int timed = 0;
    const auto note = [&](const yoke::TuningProgress& progress) {
        timed += progress.stage == yoke::TuningProgress::Stage::finished_trial ? 1 : 0;
        lock.reset();
    };
    CHECK(yoke::tune(context, problem(), {.on_progress = note}).trials.size() == 3);
    CHECK(timed == 0);
    static_cast<void>(after("SELECT source, joules FROM problems, trials"));
}

TEST_CASE_METHOD(Stored, "a search starts from the winner of the nearest size, or of another device", "[tuning]") {
    const auto sized = [&](int size, const std::vector<int>& commands) {
        yoke::TuningProblem made = problem(commands);
        made.key = {{"n", size}};
        return made;
    };
    static_cast<void>(yoke::tune(context, sized(10, {17, 31})));
    static_cast<void>(yoke::tune(context, sized(10'000, {23, 31})));
    const auto first_tried = [&](int size) {
        return commands_in(yoke::tune(context, sized(size, up_to(40)), {.search = {.budget = 1}})).front();
    };
    CHECK(first_tried(20) == 17);
    CHECK(first_tried(4000) == 23);
    reopen("Slow Chip");
    CHECK(first_tried(10'000) == 23);
}

TEST_CASE_METHOD(Stored, "the winner for energy is kept beside the one for time", "[tuning]") {
    // A launch takes as many joules as its value.
    yoke::TuningProblem frugal = problem({1, 2});
    frugal.objective = yoke::TuningProblem::Objective::energy;
    CHECK_FAILS(Unsupported, "does not tell its energy", yoke::tune(context, frugal));

    reopen("Odd Chip x1:b");
    frugal.outputs.clear();
    frugal.prepare = [this, out = yoke::DeviceArray<int>{context, {1}}](const yoke::Config& config) {
        return [this, out, count = config.get<int>("COMMANDS")](yoke::CommandQueue& timed) {
            for (int i = 0; i < count; ++i) run(timed, "fill", out, count == 1 ? 50 : 10);
        };
    };
    const yoke::TuningResult result = yoke::tune(context, frugal);
    CHECK(result.best == yoke::Config{{"COMMANDS", 2}});
    CHECK(result.joules == 20);
    CHECK(yoke::tune(context, frugal).trials.front().joules == 50);

    yoke::TuningProblem quick = frugal;
    quick.objective = yoke::TuningProblem::Objective::time;
    CHECK(yoke::autotune(context, quick) == fastest);
    CHECK(yoke::find_tuned(context, frugal) == result.best);
}

TEST_CASE_METHOD(Stored, "short work is timed in batches, unless its runs depend on each other", "[tuning]") {
    void* const backend = dlopen(test::built("doubles/libyoke-backend-deferred.so").c_str(), RTLD_NOW);
    auto& faults = *static_cast<yoke::doubles::Faults*>(dlsym(backend, "yoke_faults"));
    const yoke::DeviceArray<int> data{context, {1}};
    data.zero(queue);
    const auto is_batched = [&](const char* kernel, bool in_place, bool allow_batches, bool flush_cache = false) {
        int runs = 0;
        yoke::TuningProblem brief{.name = "brief", .allow_batches = allow_batches};
        brief.space.add("ONLY", {1});
        if (in_place) brief.in_place.push_back(data);
        brief.prepare = [&](const yoke::Config& /*config*/) {
            return [&](yoke::CommandQueue& timed) {
                ++runs;
                run(timed, kernel, data, 1);
            };
        };
        const yoke::TuningResult result = yoke::tune(context, brief, {.flush_cache = flush_cache, .afresh = true});
        CHECK(std::abs(result.trials.front().samples.back() - 8e-6) < 1e-12);
        return runs > 1000;
    };
    faults.seconds_for_each_command = 8e-6;
    CHECK(is_batched("fill", false, false));
    CHECK_FALSE(is_batched("fill", false, false, true));
    CHECK_FALSE(is_batched("fill", true, false));
    CHECK(is_batched("fill", true, true));
    CHECK_FALSE(is_batched("add", true, true));
    faults.seconds_for_each_command = 1;
}
