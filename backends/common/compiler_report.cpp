#include "common/compiler_report.hpp"

#include <algorithm>
#include <charconv>

namespace yoke::compiler_report {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::optional<std::int64_t> leading_number(std::string_view text) {
    std::int64_t number = 0;
    const bool found = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc{};
    return found ? std::optional{number} : std::nullopt;
}

}  // namespace

std::vector<std::string_view> sections(std::string_view text, std::string_view heading) {
    std::vector<std::string_view> found;
    for (std::size_t at = text.find(heading); at != none;) {
        text.remove_prefix(at + heading.size());
        at = text.find(heading);
        found.push_back(text.substr(0, at));
    }
    return found;
}

std::string_view word_after(std::string_view text, std::string_view label) {
    const std::size_t at = text.find(label);
    if (at == none) return {};
    text.remove_prefix(std::min(text.find_first_not_of(" '", at + label.size()), text.size()));
    return text.substr(0, text.find_first_of(" '\n"));
}

std::optional<std::int64_t> number_after(std::string_view text, std::string_view label) {
    return leading_number(word_after(text, label));
}

std::optional<std::int64_t> number_before(std::string_view text, std::string_view label) {
    const std::size_t at = text.find(label);
    if (at == none) return std::nullopt;
    return leading_number(text.substr(text.substr(0, at).find_last_not_of("0123456789") + 1));
}

}  // namespace yoke::compiler_report
