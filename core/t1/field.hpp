// A place in a problem file, read as people write it.
#pragma once

#include "t1/datum.hpp"
#include "t1/formula.hpp"

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::t1 {

/// Is told of what is odd in a file but does not stop it being read. It may be empty.
using Warn = std::function<void(const std::string&)>;

/// A JSON value, or the lack of one: null counts as absent. Errors are InvalidArgument, and name the file and the key.
class Field {
public:
    /// The top of a file.
    static Field load(const std::string& path, const Warn& warn);

    explicit operator bool() const noexcept { return json_ != nullptr; }
    [[nodiscard]] bool is_array() const noexcept;
    [[nodiscard]] bool is_object() const noexcept;
    [[nodiscard]] const std::string& file() const noexcept { return document_->file; }

    /// "problem.json: Budget[0].Type".
    [[nodiscard]] std::string place() const;

    [[noreturn]] void reject(std::string_view cause) const;

    /// Tells the listener once.
    void warn(std::string_view oddity) const;

    /// A member of an object. Those of an absent object are absent. It warns of a key that is nearly this one.
    Field operator[](const std::string& key) const;

    /// The items of an array. Any other value is one item, and an absent one is none.
    [[nodiscard]] std::vector<Field> items() const;

    /// This field, which must be present.
    [[nodiscard]] Field required() const;

    [[nodiscard]] std::string text() const;

    /// The position of the text among `names`, whatever its case.
    [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> names) const;

    /// A number, a boolean or a string, as it stands.
    [[nodiscard]] Datum literal() const;

    /// A number, a boolean, or a string that holds an expression.
    [[nodiscard]] LocatedExpression formula() const;

    /// These take a string as an expression with no names.
    [[nodiscard]] double real() const;
    [[nodiscard]] std::int64_t whole() const;

    /// The value with its keys sorted and no blanks.
    [[nodiscard]] std::string canonical() const;

private:
    /// What all the fields of one file share.
    struct Document {
        std::string file;
        Warn warn;
        std::shared_ptr<StepBudget> budget = std::make_shared<StepBudget>();
        std::set<std::string> warnings{};
    };

    Field(std::shared_ptr<const nlohmann::json> json, std::shared_ptr<Document> document, std::string key);
    [[nodiscard]] Field child(const nlohmann::json* json, std::string key) const;
    [[nodiscard]] const nlohmann::json& json() const;

    std::shared_ptr<const nlohmann::json> json_;  ///< Shares the ownership of the whole document.
    std::shared_ptr<Document> document_;
    std::string key_;
};

}  // namespace yoke::t1
