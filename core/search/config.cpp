#include <yoke/config.hpp>

#include "base/fail.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace yoke {
inline namespace v2 {
namespace {

/// In the order of Value::Variant.
constexpr std::array<std::string_view, 4> kind_names{"an integer", "a real", "a boolean", "a string"};

template <typename Kind>
const Kind& value_as(const Config& config, std::string_view name, std::string_view wanted) {
    const Value* value = config.find(name);
    if (value == nullptr) fail("the configuration {{{}}} has no parameter '{}'", config.to_string(), name);
    const Kind* held = std::get_if<Kind>(&value->variant());
    if (held == nullptr) {
        fail("the parameter '{}' is {} ({}), not {}", name, kind_names[value->variant().index()], value->to_string(),
             wanted);
    }
    return *held;
}

}  // namespace

std::string Value::to_string() const {
    return std::visit([](const auto& held) { return fmt::format("{}", held); }, value_);
}

Config::Config(std::initializer_list<Entry> entries) {
    entries_.reserve(entries.size());
    for (const auto& [name, value] : entries) set(name, value);
}

void Config::set(std::string_view name, Value value) {
    const auto entry = std::ranges::find(entries_, name, &Entry::first);
    if (entry == entries_.end()) {
        entries_.emplace_back(name, std::move(value));
    } else {
        entry->second = std::move(value);
    }
}

const Value* Config::find(std::string_view name) const noexcept {
    const auto entry = std::ranges::find(entries_, name, &Entry::first);
    return entry == entries_.end() ? nullptr : &entry->second;
}

Defines Config::defines() const {
    Defines defines;
    for (const auto& [name, value] : entries_) {
        defines.emplace(name, std::visit([](const auto& held) { return Define{held}; }, value.variant()));
    }
    return defines;
}

std::string Config::to_string() const {
    std::string text;
    for (const auto& [name, value] : entries_) {
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value.to_string());
    }
    return text;
}

bool Config::operator==(const Config& other) const {
    return size() == other.size() && std::ranges::all_of(entries_, [&](const Entry& entry) {
               const Value* theirs = other.find(entry.first);
               return theirs != nullptr && *theirs == entry.second;
           });
}

std::int64_t Config::integer(std::string_view name, std::int64_t low, std::int64_t high) const {
    const std::int64_t value = value_as<std::int64_t>(*this, name, "an integer");
    if (value < low || value > high) {
        fail("the parameter '{}' is {}, which does not fit a type that holds {} to {}", name, value, low, high);
    }
    return value;
}

double Config::real(std::string_view name) const {
    const Value* value = find(name);
    const auto* whole = value == nullptr ? nullptr : std::get_if<std::int64_t>(&value->variant());
    return whole != nullptr ? static_cast<double>(*whole) : value_as<double>(*this, name, "a number");
}

bool Config::boolean(std::string_view name) const {
    return value_as<bool>(*this, name, "a boolean");
}

const std::string& Config::text(std::string_view name) const {
    return value_as<std::string>(*this, name, "a string");
}

}  // namespace v2
}  // namespace yoke
