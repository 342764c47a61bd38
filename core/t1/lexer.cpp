#include "t1/lexer.hpp"

#include "t1/limits.hpp"
#include "t1/located.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace yoke::t1 {
namespace {

using namespace std::string_view_literals;

constexpr std::array keywords{"and"sv, "else"sv, "for"sv, "if"sv, "in"sv, "not"sv, "or"sv};

// The longer of two that start alike comes first.
constexpr std::array symbols{"**"sv, "//"sv, "=="sv, "!="sv, "<="sv, ">="sv, "<"sv, ">"sv, "+"sv,
                             "-"sv,  "*"sv,  "/"sv,  "%"sv,  "("sv,  ")"sv,  "["sv, "]"sv, ","sv};

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_name_letter(char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

Token read_number(std::string_view rest) {
    const char* const end = rest.data() + rest.size();
    double real = 0;
    std::int64_t integer = 0;
    const std::from_chars_result as_real = std::from_chars(rest.data(), end, real);
    const std::from_chars_result as_integer = std::from_chars(rest.data(), end, integer);
    const std::string_view spelling{rest.data(), as_real.ptr};
    const bool is_integer = as_integer.ptr == as_real.ptr;
    if ((is_integer ? as_integer : as_real).ec != std::errc{}) fail("the number {:.40} is out of range", spelling);
    return {Token::Kind::literal, spelling, is_integer ? Datum{integer} : Datum{real}};
}

Token read_word(std::string_view rest) {
    const std::string_view word{rest.begin(), std::ranges::find_if_not(rest, is_name_letter)};
    if (word == "True" || word == "False") return {Token::Kind::literal, word, Datum{word == "True"}};
    return {std::ranges::find(keywords, word) == keywords.end() ? Token::Kind::name : Token::Kind::symbol, word};
}

Token read_string(std::string_view rest) {
    const std::size_t close = rest.find(rest.front(), 1);
    if (close == std::string_view::npos) fail("a string has no closing quote");
    std::string text{rest.substr(1, close - 1)};
    if (text.find('\\') != std::string::npos) fail("a string cannot hold a backslash");
    return {Token::Kind::literal, rest.substr(0, close + 1), Datum{std::move(text)}};
}

Token read_token(std::string_view rest, std::size_t column) {
    const char first = rest.front();
    if (is_digit(first) || (first == '.' && rest.size() > 1 && is_digit(rest[1]))) return read_number(rest);
    if (is_name_letter(first)) return read_word(rest);
    if (first == '"' || first == '\'') return read_string(rest);
    for (const std::string_view symbol : symbols) {
        if (rest.starts_with(symbol)) return {Token::Kind::symbol, symbol};
    }
    if (first > ' ' && first <= '~') fail("unexpected '{}' at column {}", first, column);
    fail("unexpected byte {:#04x} at column {}", static_cast<unsigned char>(first), column);
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
    if (text.size() > max_expression_length) {
        fail("an expression may have at most {} characters", max_expression_length);
    }
    constexpr std::string_view blanks = " \t\r\n";
    std::vector<Token> tokens;
    for (std::size_t start = text.find_first_not_of(blanks); start != std::string_view::npos;) {
        Token& token = tokens.emplace_back(read_token(text.substr(start), start + 1));
        token.column = start + 1;
        start = text.find_first_not_of(blanks, start + token.spelling.size());
    }
    tokens.push_back({.column = text.size() + 1});
    return tokens;
}

bool is_identifier(std::string_view text) {
    return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_name_letter);
}

}  // namespace yoke::t1
