// Small helpers for text, none of which depends on the locale.
#pragma once

#include <yoke/api.hpp>

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::detail {

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);

/// The non-empty pieces between any of the `separators`.
std::vector<std::string> split(std::string_view text, std::string_view separators);

std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// `from` is not empty.
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// For use between quotes in Graphviz, which expands backslash sequences and HTML entities there.
std::string graphviz_escaped(std::string_view text);

/// Empty unless the whole text is one number of this type.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

/// An environment variable without the spaces around it. Empty if it is unset.
std::string environment(const char* name);

}  // namespace yoke::detail
