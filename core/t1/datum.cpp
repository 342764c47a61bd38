#include "t1/datum.hpp"

#include "t1/limits.hpp"
#include "t1/located.hpp"

#include <algorithm>
#include <cmath>

namespace yoke::t1 {

void check_list_length(std::uint64_t length) {
    if (length > max_list_length) fail("a list may have at most {} items", max_list_length);
}

Datum::Datum(std::string value) : kind_{Kind::text}, held_{std::make_shared<std::string>(std::move(value))} {}

Datum::Datum(const Value& value) : Datum{std::visit([](const auto& held) { return Datum{held}; }, value.variant())} {}

Datum::Datum(List items) : kind_{Kind::list} {
    check_list_length(items.size());
    if (std::ranges::any_of(items, &Datum::is_list)) fail("a list cannot hold a list");
    held_ = std::make_shared<List>(std::move(items));
}

std::int64_t Datum::integer() const {
    if (!is_integer()) fail("{} is not an integer", to_string());
    return integer_;
}

std::int64_t Datum::whole() const {
    if (kind_ == Kind::real && std::trunc(real_) == real_) return truncated();
    return integer();
}

std::int64_t Datum::truncated() const {
    if (is_integer()) return integer_;
    const bool fits = real() >= -0x1p63 && real() < 0x1p63;
    if (!fits) fail("{} does not fit a 64-bit integer", to_string());
    return static_cast<std::int64_t>(real_);
}

double Datum::real() const {
    if (is_integer()) return static_cast<double>(integer_);
    if (kind_ != Kind::real) fail("{} is not a number", to_string());
    return real_;
}

const std::string& Datum::text() const {
    if (!is_text()) fail("{} is not a string", to_string());
    return *static_cast<const std::string*>(held_.get());
}

const Datum::List& Datum::list() const {
    if (!is_list()) fail("{} is not a list", to_string());
    return *static_cast<const List*>(held_.get());
}

bool Datum::truth() const {
    if (is_integer()) return integer_ != 0;
    if (is_text()) return !text().empty();
    return is_list() ? !list().empty() : real_ != 0;
}

std::string Datum::to_string() const {
    switch (kind_) {
        case Kind::integer: return std::to_string(integer_);
        case Kind::boolean: return integer_ != 0 ? "True" : "False";
        case Kind::text: return "'" + text() + "'";
        case Kind::real: {
            const std::string digits = fmt::format("{}", real_);
            return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
        }
        case Kind::list: break;
    }
    constexpr std::size_t most_shown = 8;
    std::string items;
    for (std::size_t i = 0; i < std::min(list().size(), most_shown); ++i) {
        items += fmt::format("{}{}", i == 0 ? "" : ", ", list()[i].to_string());
    }
    return fmt::format("[{}{}]", items, list().size() > most_shown ? ", ..." : "");
}

}  // namespace yoke::t1
