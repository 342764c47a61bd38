// The store's SQLite file. Every failure is an Error that names the file.
#pragma once

#include <yoke/error.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace yoke::detail {

/// Another process holds the store's lock. Unlike other failures, this one may pass.
class StoreBusy : public Error {
public:
    using Error::Error;
};

class Row {
public:
    explicit Row(sqlite3_stmt* statement) noexcept : statement_{statement} {}

    [[nodiscard]] bool is_null(int column) const;
    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] double real(int column) const;
    [[nodiscard]] std::string text(int column) const;

    /// For an optional column. Empty if it is absent or null.
    [[nodiscard]] std::optional<double> real_named(std::string_view name) const;

private:
    sqlite3_stmt* statement_;
};

class Database {
public:
    enum class Mode : std::uint8_t { read, write };
    using Binding = std::variant<std::int64_t, double, std::string_view>;

    /// Reading makes no file: one that is absent reads as empty. A file that is not a store of this version is refused.
    Database(std::string path, Mode mode);

    /// Runs one statement, whose text is a literal: every value goes through `?1`, `?2` and so on.
    /// Returns how many rows it changed.
    int run(const char* sql, std::initializer_list<Binding> values = {},
            const std::function<void(const Row&)>& visit = {});

    /// Adds the optional columns that a store lacks if release 1.0 made it. That release can still use it afterwards.
    void add_optional_columns();

    /// How long a call waits for the lock before it throws StoreBusy. At first it is 3 seconds.
    void set_patience(std::chrono::milliseconds patience);

    /// All of `body`'s changes, or none.
    void transaction(const std::function<void()>& body);

private:
    void open(const std::string& file, int flags);
    [[nodiscard]] bool has_schema();
    void check(int status) const;

    std::string path_;
    std::shared_ptr<sqlite3> connection_;
};

}  // namespace yoke::detail
