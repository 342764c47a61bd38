// Cutting an expression into tokens.
#pragma once

#include "t1/datum.hpp"

#include <cstdint>
#include <string_view>
#include <vector>

namespace yoke::t1 {

struct Token {
    /// A keyword is a symbol.
    enum class Kind : std::uint8_t { literal, name, symbol, end };

    Kind kind = Kind::end;
    std::string_view spelling{};
    Datum value{};           ///< Of a literal.
    std::size_t column = 0;  ///< From 1.
};

/// The tokens refer to `text`, and the last is an `end`. Throws InvalidArgument.
std::vector<Token> tokenize(std::string_view text);

/// Whether it can name a macro.
bool is_identifier(std::string_view text);

}  // namespace yoke::t1
