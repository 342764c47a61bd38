// Autotuning and its store.
#include "unit/stored.hpp"

#include <algorithm>
#include <future>

using test::Stored;
using yoke::Config;

TEST_CASE_METHOD(Stored, "the key covers the name, version, arguments, source, values, device and driver") {
    CHECK(yoke::autotune(context, problem()) == fastest);
    CHECK(!tunes(problem()));
    const auto changed = [&](auto member, auto value) {
        yoke::TuningProblem other = problem();
        other.*member = value;
        return other;
    };
    CHECK(tunes(changed(&yoke::TuningProblem::name, "other")));
    CHECK(tunes(changed(&yoke::TuningProblem::version, 2)));
    CHECK(tunes(changed(&yoke::TuningProblem::source, "edited")));
    CHECK(tunes(changed(&yoke::TuningProblem::key, Config{{"n", 5}})));
    CHECK(tunes(problem({3, 1, 4})));
    static_cast<void>(after("UPDATE problems SET driver = 'older'"));
    CHECK(tunes(problem()));
    reopen("Slow Chip");
    CHECK(tunes(problem()));
}

TEST_CASE_METHOD(Stored, "a stored winner that today's conditions exclude is not used") {
    CHECK(tunes(problem()));
    yoke::TuningProblem narrower = problem();
    narrower.space.require({"COMMANDS"}, [](const Config& config) { return config.get<int>("COMMANDS") > 1; });
    CHECK(yoke::autotune(context, narrower) == Config{{"COMMANDS", 2}});
}

TEST_CASE_METHOD(Stored, "YOKE_TUNE=never takes the stored winner, a nearest one that works, or the default") {
    CHECK(tunes(problem()));
    const test::ScopedVariable never{"YOKE_TUNE", "Never"};
    CHECK(!tunes(problem()));
    reopen("Slow Chip");
    yoke::TuningProblem elsewhere = problem();
    CHECK(yoke::autotune(context, elsewhere) == fastest);
    elsewhere.prepare = [](const Config&) -> yoke::TuningProblem::Work { throw yoke::Unsupported{"too large"}; };
    CHECK_FAILS(Error, "neither a stored result nor a default_config", yoke::autotune(context, elsewhere));
    elsewhere.default_config = {{"COMMANDS", 3}};
    CHECK(yoke::autotune(context, elsewhere) == elsewhere.default_config);
    CHECK(yoke::TuningStore{}.list().size() == 1);

    const test::ScopedVariable afresh{"YOKE_TUNE", "afresh"};
    for (int round = 0; round < 2; ++round) CHECK(tunes(problem()));
    const test::ScopedVariable bad{"YOKE_TUNE", "yes"};
    CHECK_FAILS(InvalidArgument, "YOKE_TUNE is 'yes'", yoke::autotune(context, problem()));
}

TEST_CASE_METHOD(Stored, "a candidate that faults the device is named, and skipped from then on") {
    faulting = 1;
    CHECK_FAILS(DeviceLost, "the device failed with COMMANDS=1", yoke::autotune(context, problem()));
    reopen("Fast Chip");
    CHECK(yoke::autotune(context, problem()) == Config{{"COMMANDS", 2}});
}

TEST_CASE_METHOD(Stored, "a store that is damaged, foreign or newer costs no result, and is left as it is") {
    CHECK(tunes(problem()));
    const std::string good = test::read_file(path);
    const auto survives = [&](const char* cause) {
        const std::string before = test::read_file(path);
        CHECK(yoke::autotune(context, problem({1, 5})) == fastest);
        CHECK_FAILS(Error, cause, yoke::TuningStore{}.forget("x"));
        CHECK(test::read_file(path) == before);
        test::write_file(path, good);
    };
    test::write_file(path, "not a database, but somebody's notes");
    survives("not a database");
    static_cast<void>(after("PRAGMA application_id = 1"));
    survives("not a tuning store");
    static_cast<void>(after("PRAGMA user_version = 2"));
    survives("has format 2");
    const test::ScopedVariable unwritable{"YOKE_TUNE_DB", "/proc/self/tuning.db"};
    CHECK(yoke::autotune(context, problem()) == fastest);
}

TEST_CASE_METHOD(Stored, "a store that is locked for a while gets every trial and the winner afterwards") {
    CHECK(tunes(problem({1, 5})));
    const std::string before = test::read_file(path);
    std::shared_ptr<sqlite3> holder = after("BEGIN IMMEDIATE");
    CHECK_FAILS(Error, "locked", yoke::TuningStore{}.forget("x"));
    const auto unlock_at_last = [&](const yoke::TuningProgress& progress) {
        if (!holder || progress.stage != yoke::TuningProgress::Stage::final_round) return;
        CHECK(test::read_file(path) == before);
        holder.reset();
    };
    CHECK(yoke::tune(context, problem(), {.on_progress = unlock_at_last}).best == fastest);
    CHECK(!tunes(problem()));
    CHECK(yoke::tune(context, problem(), {.search = {.budget = 1}}).trials.size() == 3);
}

TEST_CASE_METHOD(Stored, "exports merge, and a bad one is refused whole") {
    CHECK(tunes(problem()));
    const std::string first = yoke::TuningStore{}.export_text();
    CHECK(yoke::TuningStore{}.forget(problem().name) == 1);
    CHECK(tunes(problem({1, 2})));
    const std::string second = yoke::TuningStore{}.export_text();

    const test::ScopedVariable shipped{"YOKE_TUNE_DB", folder / "shipped.db"};
    const yoke::TuningStore store;
    CHECK_FAILS(InvalidArgument, "line 3: 'name' is missing", store.import_text(first + "{}"));
    CHECK_FAILS(InvalidArgument, "line 1: the export has version 2",
                store.import_text(R"({"format": "yoke-tuning", "version": 2})"));
    CHECK_FAILS(InvalidArgument, "nests more than", store.import_text(first + std::string(100'000, '[')));
    CHECK(store.list().empty());
    CHECK(store.import_text("\xEF\xBB\xBF" + first + "\r\n" + second + first) == 2);
    CHECK(!tunes(problem()));
    CHECK(!tunes(problem({1, 2})));
    CHECK(store.export_text().size() == first.size() + second.size() - first.find('\n') - 1);
}

TEST_CASE_METHOD(Stored, "processes that open a new store at once all get their winners into it") {
    CHECK(tunes(problem()));
    const std::string exported = yoke::TuningStore{}.export_text();
    std::vector<std::future<test::Outcome>> processes;
    for (const char letter : std::string{"abcdef"}) {
        const std::string file = folder / std::string{letter};
        test::write_file(file, std::string{exported}.replace(exported.find("DROP"), 1, 1, letter));
        processes.push_back(std::async(std::launch::async, [this, file] {
            return test::run({test::built("bin/yoke"), "db", "import", file}, {{"YOKE_TUNE_DB", folder / "new.db"}});
        }));
    }
    for (auto& process : processes) CHECK(process.get().status == 0);
    CHECK(yoke::TuningStore{folder / "new.db"}.list().size() == 6);
}

TEST_CASE_METHOD(Stored, "a second thread does not take the first one's candidate for a crashed one") {
    const yoke::TuningProblem asked = problem();
    std::future<yoke::TuningResult> second;
    const auto start_second = [&](const yoke::TuningProgress& progress) {
        if (progress.stage != yoke::TuningProgress::Stage::running || second.valid()) return;
        second = std::async(std::launch::async, [&] { return yoke::tune(context, asked); });
        // Long enough for it to read the store, were it free to.
        second.wait_for(std::chrono::milliseconds{200});
    };
    const yoke::TuningResult first = yoke::tune(context, asked, {.on_progress = start_second});
    for (const yoke::TuningResult& result : {first, second.get()}) {
        CHECK(result.best == fastest);
        CHECK(std::ranges::count(result.trials, yoke::TuningTrial::Status::ok, &yoke::TuningTrial::status) == 3);
    }
}

TEST_CASE_METHOD(Stored, "tuning a problem from within its own tuning is refused") {
    const yoke::TuningProblem asked = problem();
    const auto tune_again = [&](const yoke::TuningProgress&) { static_cast<void>(yoke::tune(context, asked)); };
    CHECK_FAILS(InvalidArgument, "within its own tuning", yoke::tune(context, asked, {.on_progress = tune_again}));
    CHECK(yoke::tune(context, asked).best == fastest);
}

TEST_CASE_METHOD(Stored, "a candidate that was short of memory is tried again by the next tune") {
    yoke::TuningProblem crowded = problem();
    crowded.prepare = [this, prepare = crowded.prepare](const Config& config) {
        if (config == fastest) static_cast<void>(yoke::Buffer{context, std::size_t{1} << 40U});
        return prepare(config);
    };
    CHECK(yoke::tune(context, crowded).best == Config{{"COMMANDS", 2}});
    CHECK(yoke::tune(context, problem()).best == fastest);
}
