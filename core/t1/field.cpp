#include "t1/field.hpp"

#include "t1/files.hpp"
#include "t1/located.hpp"
#include "t1/spelling.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>

namespace yoke::t1 {
namespace {

using Json = nlohmann::json;

bool nests_within(const Json& json, std::size_t levels) {
    if (!json.is_structured()) return true;
    return levels != 0 &&
           std::all_of(json.begin(), json.end(), [&](const Json& inner) { return nests_within(inner, levels - 1); });
}

Json parse_json(const std::string& text) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) fail("the file is UTF-16: save it as UTF-8");
    try {
        return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();  // It starts with a code in brackets.
        fail("not valid JSON: {}", message.substr(message.find(' ') + 1, 300));
    }
}

bool same_letters(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b,
                              [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

}  // namespace

Field::Field(std::shared_ptr<const Json> json, std::shared_ptr<Document> document, std::string key)
    : json_{std::move(json)}, document_{std::move(document)}, key_{std::move(key)} {}

Field Field::load(const std::string& path, const Warn& warn) {
    const std::string text = read_file(path, max_problem_bytes);
    Field top{std::make_shared<Json>(located(path, [&] { return parse_json(text); })),
              std::make_shared<Document>(Document{path, warn}), ""};
    if (!top.json().is_object()) top.reject("a problem file must hold one JSON object");
    if (!nests_within(top.json(), max_json_nesting)) {
        top.reject(fmt::format("JSON may nest at most {} deep", max_json_nesting));
    }
    return top;
}

bool Field::is_array() const noexcept {
    return json_ != nullptr && json_->is_array();
}

bool Field::is_object() const noexcept {
    return json_ != nullptr && json_->is_object();
}

std::string Field::place() const {
    return key_.empty() ? file() : fmt::format("{}: {}", file(), key_);
}

void Field::reject(std::string_view cause) const {
    fail("{}: {}", place(), cause);
}

void Field::warn(std::string_view oddity) const {
    const std::string warning = fmt::format("{}: {}", place(), oddity);
    if (document_->warn && document_->warnings.insert(warning).second) document_->warn(warning);
}

Field Field::child(const Json* json, std::string key) const {
    return {{json_, json == nullptr || json->is_null() ? nullptr : json}, document_, std::move(key)};
}

const Json& Field::json() const {
    if (json_ == nullptr) reject("is missing");
    return *json_;
}

Field Field::operator[](const std::string& key) const {
    if (*this && !json_->is_object()) reject(fmt::format("must be an object, not a JSON {}", json_->type_name()));
    if (*this && document_->warn) {
        for (const auto& member : json_->items()) {
            if (!is_misspelling(member.key(), key)) continue;
            warn(fmt::format("the key '{}' is ignored; is '{}' meant?", member.key(), key));
        }
    }
    return child(*this && json_->contains(key) ? &json_->at(key) : nullptr, key_.empty() ? key : key_ + "." + key);
}

std::vector<Field> Field::items() const {
    if (!*this) return {};
    if (!is_array()) return {*this};
    std::vector<Field> items;
    for (const Json& item : *json_) items.push_back(child(&item, fmt::format("{}[{}]", key_, items.size())));
    return items;
}

Field Field::required() const {
    return child(&json(), key_);
}

std::string Field::text() const {
    if (!json().is_string()) reject(fmt::format("must be a string, not a JSON {}", json_->type_name()));
    return json_->get<std::string>();
}

std::size_t Field::choice(std::initializer_list<std::string_view> names) const {
    const std::string given = text();
    std::string known;
    for (const std::string_view& name : names) {
        if (same_letters(name, given)) return static_cast<std::size_t>(&name - names.begin());
        known += fmt::format("{}{}", known.empty() ? "" : ", ", name);
    }
    reject(fmt::format("is '{}', and must be one of {}", given, known));
}

Datum Field::literal() const {
    const Json& value = json();
    if (value.is_string()) return Datum{text()};
    if (value.is_boolean()) return Datum{value.get<bool>()};
    if (!value.is_number()) reject(fmt::format("must be a number or a string, not a JSON {}", value.type_name()));
    if (value.is_number_float()) return Datum{value.get<double>()};
    if (value.is_number_unsigned() && value.get<std::uint64_t>() > INT64_MAX) reject("is out of range");
    return Datum{value.get<std::int64_t>()};
}

LocatedExpression Field::formula() const {
    const Datum given = literal();
    return {located(place(), [&] { return Expression{given.is_text() ? given.text() : given.to_string()}; }), place(),
            document_->budget};
}

double Field::real() const {
    const Datum value = formula().value({});
    return located(place(), [&] { return value.real(); });
}

std::int64_t Field::whole() const {
    const Datum value = formula().value({});
    return located(place(), [&] { return value.whole(); });
}

std::string Field::canonical() const {
    return json().dump();
}

}  // namespace yoke::t1
