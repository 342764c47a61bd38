// What version 1 stored must open in every later version. The fixtures are never edited: a new format gets its own.
#include "embedded/export_v1_jsonl.hpp"
#include "embedded/store_v1_sql.hpp"
#include "support/system.hpp"
#include "unit/fixtures.hpp"

#include <sqlite3.h>

#include <map>
#include <set>

namespace {

using yoke::Config;
using yoke::embedded::export_v1_jsonl;
using Status = yoke::TuningTrial::Status;

struct Version1 : test::Deferred {
    test::TemporaryFolder folder;
    test::ScopedVariable location{"YOKE_TUNE_DB", folder / "tuning.db"};
    const yoke::TuningStore store;
    const Config winner{{"COMMANDS", 2}, {"SCALE", 0.25}, {"UNROLL", false}, {"TYPE", "float"}};
    std::set<int> prepared;

    /// The problem that the fixtures were tuned for. Changing it changes its digest.
    yoke::TuningProblem problem(int rows) {
        const yoke::DeviceArray<int> out{context, {1}};
        yoke::TuningProblem made{.name = "smoothing \"é\"", .version = 2, .source = "the source"};
        made.key = {{"rows", rows}, {"gain", 0.5}, {"padded", true}, {"dtype", "float32"}};
        made.space.add("COMMANDS", {1, 2, 3, 4});
        made.space.add("SCALE", {0.25});
        made.space.add("UNROLL", {false});
        made.space.add("TYPE", {"float"});
        made.expect(out, std::vector{7});
        made.prepare = [this, out](const Config& config) {
            const int count = config.get<int>("COMMANDS");
            prepared.insert(count);
            if (count == 4) throw yoke::Unsupported{"too many"};
            return [this, out, count](yoke::CommandQueue& timed) {
                for (int i = 0; i < count; ++i) run(timed, "fill", out, count == 1 ? 0 : 7);
            };
        };
        return made;
    }

    void check_winners() {
        const std::vector<yoke::StoredTuning> entries = store.list();
        for (const int rows : {100, 200}) {
            const yoke::StoredTuning& entry = entries.at(rows == 100 ? 0 : 1);
            CHECK(entry.name == problem(rows).name);
            CHECK(entry.version == 2);
            CHECK(entry.key == problem(rows).key);
            CHECK(std::vector{entry.device, entry.platform, entry.driver} ==
                  std::vector<std::string>{"Fast Chip", "deferred: Deferred", "1"});
            CHECK(entry.best == winner);
            CHECK(entry.seconds == 2);
            CHECK(yoke::autotune(context, problem(rows)) == winner);
        }
        CHECK(prepared.empty());
        CHECK(store.export_text() == export_v1_jsonl);
    }
};

}  // namespace

TEST_CASE_METHOD(Version1, "a version 1 store opens with its winners, and its unfinished run resumes", "[stored]") {
    sqlite3* connection = nullptr;
    sqlite3_open(store.path().c_str(), &connection);
    CHECK(sqlite3_exec(connection, std::string{yoke::embedded::store_v1_sql}.c_str(), nullptr, nullptr, nullptr) ==
          SQLITE_OK);
    sqlite3_close(connection);

    check_winners();
    REQUIRE(store.list().size() == 3);
    CHECK(!store.list()[2].best);
    CHECK(store.list()[2].trials == 2);

    std::map<int, Status> statuses;
    for (const yoke::TuningTrial& trial : yoke::tune(context, problem(100), {.threads = 1}).trials) {
        const int count = trial.config.get<int>("COMMANDS");
        statuses[count] = trial.status;
        if (trial.status == Status::ok) CHECK(trial.samples.at(0) == count);
        if (trial.status == Status::compile_failed) CHECK(trial.message == "too many");
    }
    CHECK(statuses ==
          std::map<int, Status>{{1, Status::wrong}, {2, Status::ok}, {3, Status::ok}, {4, Status::compile_failed}});
    CHECK(prepared == std::set{2});

    CHECK(yoke::autotune(context, problem(300), {.threads = 1}) == winner);
    CHECK(store.list()[2].trials == 4);
}

TEST_CASE_METHOD(Version1, "a version 1 export imports whole", "[stored]") {
    CHECK(store.import_text(export_v1_jsonl) == 2);
    check_winners();
}

TEST_CASE_METHOD(Version1, "an import refuses numbers that it cannot keep, and lines of very many values", "[stored]") {
    const auto import_with = [&](std::string_view part, const std::string& replacement) {
        return store.import_text(
            std::string{export_v1_jsonl}.replace(export_v1_jsonl.find(part), part.size(), replacement));
    };
    CHECK_FAILS(InvalidArgument, "line 2: 'version' is 4294967298",
                import_with(R"("version":2)", R"("version":4294967298)"));
    CHECK_FAILS(InvalidArgument, "line 2: 'rows' is 9223372036854775808", import_with(":100", ":9223372036854775808"));
    std::string many = "[";
    for (int i = 0; i < 300'000; ++i) many += "{},";
    CHECK_FAILS(InvalidArgument, "line 2: it has more than 2048 values", import_with("true", many + "{}]"));
    CHECK(store.list().empty());
}
