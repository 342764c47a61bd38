#include "opencl/long_long.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace yoke::opencl {
namespace {

constexpr std::size_t none = std::string_view::npos;

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_in_word(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// The comment, literal, word, number or other character that the text starts with.
std::string_view first_token(std::string_view text) {
    if (text.starts_with("//")) return text.substr(0, text.find('\n'));
    if (text.starts_with("/*")) return text.substr(0, std::min(text.find("*/", 2), text.size()) + 2);
    if (text.starts_with("\\\n")) return text.substr(0, 2);
    if (text.starts_with("\\\r\n")) return text.substr(0, 3);
    std::size_t end = 1;
    if (text.front() == '"' || text.front() == '\'') {
        while (end < text.size() && text[end] != text.front() && text[end] != '\n') end += text[end] == '\\' ? 2U : 1U;
        return text.substr(0, end < text.size() && text[end] == '\n' ? end : end + 1);
    }
    while (is_in_word(text.front()) && end < text.size() && is_in_word(text[end])) ++end;
    return text.substr(0, end);
}

bool is_blank(std::string_view token) {
    return token.find_first_of(" \t\r\n\\") == 0 || token.starts_with("//") || token.starts_with("/*");
}

/// Whether the word may stand between the two `long`s of one type.
bool is_specifier(std::string_view token) {
    constexpr std::array<std::string_view, 6> words{"long", "int", "signed", "unsigned", "const", "volatile"};
    return std::ranges::count(words, token) != 0;
}

/// Where the LL is in a number, or in a suffix that a macro pastes onto one.
std::size_t find_wide_suffix(std::string_view token, bool pasted) {
    const std::size_t suffix = token.find_last_not_of("uUlL") + 1;
    if (!is_digit(token.front()) && !(pasted && suffix == 0)) return none;
    return std::min(token.find("ll", suffix), token.find("LL", suffix));
}

}  // namespace

std::string narrow_long_long(std::string text) {
    bool after_long = false;
    bool after_hash = false;
    bool in_directive = false;
    for (std::size_t at = 0; at < text.size();) {
        const std::string token{first_token(std::string_view{text}.substr(at))};
        if (token == "long" && after_long) {
            text.replace(at, token.size(), token.size(), ' ');
        } else if (const std::size_t wide = find_wide_suffix(token, after_hash); wide != none) {
            text.replace(at, token.size(), std::string{token}.erase(wide, 1) + ' ');
        }
        if (token == "\n" && in_directive) {
            in_directive = after_long = after_hash = false;
        } else if (!is_blank(token)) {
            after_long = token == "long" || (after_long && is_specifier(token));
            after_hash = token == "#";
            in_directive = in_directive || after_hash;
        }
        at += token.size();
    }
    return text;
}

}  // namespace yoke::opencl
