#include "program/directives.hpp"

#include <algorithm>
#include <optional>

namespace yoke {
inline namespace v2 {
namespace detail {
namespace {

std::size_t find_or_end(std::string_view text, std::string_view wanted, std::size_t from) {
    return std::min(text.find(wanted, from), text.size());
}

std::size_t skip_blanks(std::string_view text, std::size_t from) {
    return std::min(text.find_first_not_of(" \t", from), text.size());
}

/// The offset after the literal that opens at `open`, or of the end of the line if it does not close.
std::size_t skip_literal(std::string_view text, std::size_t open) {
    for (std::size_t at = open + 1; at < text.size(); ++at) {
        if (text[at] == '\n') return at;
        if (text[at] == text[open]) return at + 1;
        if (text[at] == '\\') ++at;
    }
    return text.size();
}

std::optional<IncludeDirective> read_include(std::string_view text, std::size_t hash) {
    constexpr std::string_view keyword = "include";
    const std::size_t word = skip_blanks(text, hash + 1);
    if (!text.substr(word).starts_with(keyword)) return std::nullopt;

    const std::size_t open = skip_blanks(text, word + keyword.size());
    const bool quoted = text.substr(open).starts_with('"');
    if (quoted || text.substr(open).starts_with('<')) {
        const std::size_t close = text.find_first_of(quoted ? "\"\n" : ">\n", open + 1);
        if (close != std::string_view::npos && text[close] != '\n') {
            return IncludeDirective{hash, close + 1, 0, text.substr(open + 1, close - open - 1), quoted};
        }
    }
    return IncludeDirective{hash, open, 0, {}, false};
}

}  // namespace

std::vector<IncludeDirective> find_includes(std::string_view text) {
    std::vector<IncludeDirective> found;
    std::size_t line = 1;
    bool line_is_blank = true;
    for (std::size_t at = 0; at < text.size();) {
        const char c = text[at];
        std::size_t next = at + 1;
        if (text.substr(at).starts_with("//")) {
            next = find_or_end(text, "\n", at);
        } else if (text.substr(at).starts_with("/*")) {
            next = std::min(find_or_end(text, "*/", at + 2) + 2, text.size());
        } else if (c == '\n') {
            line_is_blank = true;
        } else if (c != ' ' && c != '\t') {
            if (c == '"' || c == '\'') next = skip_literal(text, at);
            if (std::optional include = c == '#' && line_is_blank ? read_include(text, at) : std::nullopt) {
                include->line = line;
                next = found.emplace_back(*include).end;
            }
            line_is_blank = false;
        }
        line += static_cast<std::size_t>(std::ranges::count(text.substr(at, next - at), '\n'));
        at = next;
    }
    return found;
}

}  // namespace detail
}  // namespace v2
}  // namespace yoke
