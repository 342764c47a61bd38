#include "tuning/database.hpp"

#include "base/fail.hpp"

#include <sqlite3.h>

#include <filesystem>

namespace yoke::detail {
namespace {

constexpr std::int64_t application_id = 0x596f6b65;  // "Yoke"
constexpr std::int64_t format_version = 1;
constexpr int lock_wait_milliseconds = 3000;

// Only release 1.0 writes a trial's `stage`, `host` and `process`, or leaves its `status` null.
// It knows nothing of `source`, which is the hash of a problem's, or of `joules`.
constexpr const char* schema = R"(
CREATE TABLE problems (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL, version INTEGER NOT NULL, arguments TEXT NOT NULL, digest TEXT NOT NULL,
    device TEXT NOT NULL, platform TEXT NOT NULL, driver TEXT NOT NULL,
    best TEXT, seconds REAL, tuned_at REAL, source TEXT,
    UNIQUE (name, version, arguments, digest, device, platform, driver));
CREATE TABLE trials (
    problem INTEGER NOT NULL REFERENCES problems ON DELETE CASCADE, config TEXT NOT NULL,
    stage INTEGER NOT NULL DEFAULT 0, host TEXT, process INTEGER,
    status TEXT, message TEXT, samples TEXT, compile_seconds REAL, check_seconds REAL, finished_after REAL,
    joules REAL,
    PRIMARY KEY (problem, config));
)";

}  // namespace

bool Row::is_null(int column) const {
    return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Row::integer(int column) const {
    return sqlite3_column_int64(statement_, column);
}

double Row::real(int column) const {
    return sqlite3_column_double(statement_, column);
}

std::string Row::text(int column) const {
    const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
    return bytes == nullptr ? ""
                            : std::string{bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

std::optional<double> Row::real_named(std::string_view name) const {
    for (int column = 0; column != sqlite3_column_count(statement_); ++column) {
        if (sqlite3_column_name(statement_, column) == name && !is_null(column)) return real(column);
    }
    return std::nullopt;
}

Database::Database(std::string path, Mode mode) : path_{std::move(path)} {
    if (path_.empty()) fail<Error>("there is no place for the tuning store: set YOKE_TUNE_DB or HOME");
    std::error_code ignored;
    // An absolute path is never one of SQLite's special names.
    const std::filesystem::path file = std::filesystem::absolute(path_, ignored);
    if (mode == Mode::write) std::filesystem::create_directories(file.parent_path(), ignored);
    if (mode == Mode::write || std::filesystem::exists(file, ignored)) {
        // A reader too opens for writing where it may, to roll back what a killed process left half done.
        open(file, SQLITE_OPEN_READWRITE | (mode == Mode::write ? SQLITE_OPEN_CREATE : 0));
        if (has_schema()) return;
    }
    if (mode == Mode::read) open(":memory:", SQLITE_OPEN_READWRITE);
    transaction([this] {
        // Another process may have got there first.
        if (has_schema()) return;
        const std::string script = fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {};", schema,
                                               application_id, format_version);
        check(sqlite3_exec(connection_.get(), script.c_str(), nullptr, nullptr, nullptr));
    });
}

void Database::open(const std::string& file, int flags) {
    sqlite3* connection = nullptr;
    const int status = sqlite3_open_v2(file.c_str(), &connection, flags, nullptr);
    connection_ = {connection, sqlite3_close};
    check(status);
    sqlite3_busy_timeout(connection, lock_wait_milliseconds);
    run("PRAGMA foreign_keys = ON");
}

bool Database::has_schema() {
    bool empty = true;
    run("SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, "
        "pragma_user_version",
        {}, [&](const Row& row) {
            empty = row.integer(0) == 0 && row.integer(2) == 0;
            if (empty) return;
            if (row.integer(0) != application_id) fail<Error>("{} is a database, but not a tuning store", path_);
            if (row.integer(1) != format_version) {
                fail<Error>("the tuning store {} has format {}, and this library knows {}", path_, row.integer(1),
                            format_version);
            }
        });
    return !empty;
}

void Database::check(int status) const {
    if (status == SQLITE_OK || status == SQLITE_DONE) return;
    const std::string message =
        fmt::format("cannot use the tuning store {}: {}", path_, sqlite3_errmsg(connection_.get()));
    if (status == SQLITE_BUSY) throw StoreBusy{message};
    throw Error{message};
}

int Database::run(const char* sql, std::initializer_list<Binding> values,
                  const std::function<void(const Row&)>& visit) {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr));
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> owner{statement, sqlite3_finalize};
    int position = 0;
    for (const Binding& value : values) {
        ++position;
        if (const auto* text = std::get_if<std::string_view>(&value)) {
            check(sqlite3_bind_text64(statement, position, text->empty() ? "" : text->data(), text->size(), nullptr,
                                      SQLITE_UTF8));
        } else if (const auto* real = std::get_if<double>(&value)) {
            check(sqlite3_bind_double(statement, position, *real));
        } else {
            check(sqlite3_bind_int64(statement, position, std::get<std::int64_t>(value)));
        }
    }
    int status = sqlite3_step(statement);
    for (; status == SQLITE_ROW; status = sqlite3_step(statement)) {
        if (visit) visit(Row{statement});
    }
    check(status);
    return sqlite3_changes(connection_.get());
}

void Database::add_optional_columns() {
    const auto has_them = [this] {
        bool found = false;
        run("SELECT 1 FROM pragma_table_info('trials') WHERE name = 'joules'", {},
            [&](const Row& /*row*/) { found = true; });
        return found;
    };
    if (has_them()) return;
    transaction([&] {
        // Another process may have got there first.
        if (has_them()) return;
        run("ALTER TABLE problems ADD COLUMN source TEXT");
        run("ALTER TABLE trials ADD COLUMN joules REAL");
    });
}

void Database::set_patience(std::chrono::milliseconds patience) {
    sqlite3_busy_timeout(connection_.get(), static_cast<int>(patience.count()));
}

void Database::transaction(const std::function<void()>& body) {
    run("BEGIN IMMEDIATE");
    try {
        body();
        run("COMMIT");
    } catch (...) {
        sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

}  // namespace yoke::detail
