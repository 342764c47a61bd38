// The tuner times and checks whatever it crowns, and bans a candidate only for its own fault.
#include "unit/stored.hpp"

#include <algorithm>
#include <csignal>

namespace {

using yoke::Config;
using Status = yoke::TuningTrial::Status;

struct Judging : test::Stored {
    yoke::DeviceArray<int> data{context, {1}};
    std::map<std::string, std::string> variables{{"YOKE_BACKEND", "deferred"}};

    /// Its candidates are the modes 0 and 1.
    yoke::TuningProblem two_ways(const std::function<void(yoke::CommandQueue&, int)>& work) {
        data.set(queue, std::vector{7});
        yoke::TuningProblem made{.name = "two ways", .default_config = Config{{"MODE", 0}}};
        made.space.add("MODE", {0, 1});
        made.prepare = [work](const Config& config) {
            return [work, mode = config.get<int>("MODE")](yoke::CommandQueue& timed) { work(timed, mode); };
        };
        return made;
    }

    /// The signal comes while the best candidate runs.
    [[nodiscard]] bool dies_of(int signal) const {
        std::map<std::string, std::string> with_signal = variables;
        with_signal["SIGNAL"] = std::to_string(signal);
        return test::run_scenario("tune", with_signal).status == 128 + signal;
    }

    [[nodiscard]] test::Outcome tune_in_a_process() const { return test::run_scenario("tune", variables); }
};

}  // namespace

TEST_CASE_METHOD(Judging, "a default that changes nothing neither wins nor is the reference") {
    yoke::TuningProblem idle = two_ways([&](yoke::CommandQueue& timed, int mode) {
        run(timed, "add", data, mode);
        if (mode == 1) run(timed, "add", data, mode);
    });
    idle.outputs.push_back({data});
    idle.in_place = {data};
    const yoke::TuningResult result = yoke::tune(context, idle);
    CHECK(result.best == Config{{"MODE", 1}});
    CHECK(result.trials.at(0).message == "it changes none of its outputs");
}

TEST_CASE_METHOD(Judging, "if no candidate has anything to change, the quickest wins, and is called unchecked") {
    yoke::TuningProblem idle = two_ways([&](yoke::CommandQueue& timed, int mode) {
        for (int i = mode; i != 2; ++i) run(timed, "add", data, 0);
    });
    idle.outputs.push_back({data});
    idle.in_place = {data};
    const yoke::TuningResult result = yoke::tune(context, idle);
    CHECK(result.best == Config{{"MODE", 1}});
    CHECK(result.check == yoke::TuningResult::Check::unchecked);
}

TEST_CASE_METHOD(Judging, "work on another queue is waited for, checked and timed") {
    yoke::TuningProblem elsewhere =
        two_ways([&](yoke::CommandQueue& /*timed*/, int mode) { run(other_queue, "fill", data, mode); });
    elsewhere.expect(data, std::vector{1});
    const yoke::TuningResult result = yoke::tune(context, elsewhere);
    CHECK(result.best == Config{{"MODE", 1}});
    CHECK(result.seconds > 0);
    CHECK(result.trials.at(0).status == Status::wrong);
}

TEST_CASE_METHOD(Judging, "a candidate that writes to an input is wrong, and spoils nothing for the next") {
    const yoke::DeviceArray<int> out{context, {1}};
    yoke::TuningProblem careless = two_ways([&](yoke::CommandQueue& timed, int mode) {
        timed.copy(data, out);
        for (int i = 0; i != 1 + mode; ++i) run(timed, "add", data, 1 - mode);
    });
    careless.expect(out, std::vector{7});
    careless.read_only = {data};
    const yoke::TuningResult result = yoke::tune(context, careless);
    CHECK(result.best == Config{{"MODE", 1}});
    CHECK_CONTAINS(result.trials.at(0).message, "it writes to read-only array 1");
    careless.read_only = {out.view(0)};
    CHECK_FAILS(InvalidArgument, "overlaps one that is written", yoke::tune(context, careless));
}

TEST_CASE_METHOD(Judging, "a candidate that crashes its process is banned") {
    CHECK(dies_of(SIGABRT));
    CHECK(tune_in_a_process().out == "LAUNCHES=2");
}

TEST_CASE_METHOD(Judging, "a candidate whose process is stopped from outside runs again") {
    CHECK(dies_of(SIGKILL));
    CHECK(dies_of(SIGTERM));
    SECTION("twice") {
        CHECK(tune_in_a_process().out == "LAUNCHES=1");
    }
    SECTION("but not a third time, which shows a hang") {
        CHECK(dies_of(SIGKILL));
        CHECK(tune_in_a_process().out == "LAUNCHES=2");
    }
    const auto is_mark = [](const test::fs::path& file) {
        return file.string().find("-running-") != std::string::npos;
    };
    CHECK(std::ranges::none_of(test::fs::directory_iterator{test::fs::path{path}.parent_path()}, is_mark));
}

TEST_CASE_METHOD(Judging, "a winner that cannot be stored is reported") {
    CHECK(tune_in_a_process().err.empty());
    variables["YOKE_TUNE_DB"] = "/proc/self/tuning.db";
    CHECK_CONTAINS(tune_in_a_process().err, "the winner of launches, LAUNCHES=1, is not stored");
}

TEST_CASE_METHOD(Judging, "the default store warns of NFS, and one that the user chose does not") {
    variables["FAKE_NFS"] = "1";
    CHECK(tune_in_a_process().err.empty());
    variables.insert({{"YOKE_TUNE_DB", ""}, {"HOME", folder.path()}, {"XDG_DATA_HOME", ""}, {"XDG_CACHE_HOME", ""}});
    CHECK_CONTAINS(tune_in_a_process().err, "is on NFS, where machines that tune at once can damage it");
}
