// A tuning problem and a store of its own, on a device where each command takes one second.
#pragma once

#include "support/system.hpp"
#include "unit/fixtures.hpp"

#include <sqlite3.h>

#include <atomic>

namespace test {

struct Stored : Deferred {
    TemporaryFolder folder;
    std::string path = folder / "it's here/tuning.db";
    ScopedVariable location{"YOKE_TUNE_DB", path};
    std::atomic<int> prepared = 0;
    int faulting = 0;
    const yoke::Config fastest{{"COMMANDS", 1}};

    yoke::TuningProblem problem(const std::vector<int>& commands = {3, 1, 2}) {
        const yoke::DeviceArray<int> out{context, {1}};
        yoke::TuningProblem made{.name = "x'); DROP TABLE problems; --", .source = "source", .key = {{"n", 4}}};
        made.space.add("COMMANDS", commands);
        made.expect(out, std::vector{1});
        made.prepare = [this, out](const yoke::Config& config) {
            ++prepared;
            const int count = config.get<int>("COMMANDS");
            return [this, out, count](yoke::CommandQueue& timed) {
                for (int i = 0; i < count; ++i) run(timed, count == faulting ? "fault" : "fill", out, 1);
            };
        };
        return made;
    }

    bool tunes(const yoke::TuningProblem& asked) {
        prepared = 0;
        static_cast<void>(yoke::autotune(context, asked));
        return prepared != 0;
    }

    void reopen(const char* device) {
        context = yoke::Context{device_named(device)};
        program = context.compile("");
    }

    [[nodiscard]] std::shared_ptr<sqlite3> after(const char* sql) const {
        sqlite3* connection = nullptr;
        sqlite3_open(path.c_str(), &connection);
        REQUIRE(sqlite3_exec(connection, sql, nullptr, nullptr, nullptr) == SQLITE_OK);
        return {connection, sqlite3_close};
    }
};

}  // namespace test
