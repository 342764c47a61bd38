// The syntax tree of an expression.
#pragma once

#include "t1/datum.hpp"
#include "t1/functions.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::t1 {

/// A run of operators of one precedence is a single node, so only nesting, which is limited, makes a tree deep.
struct Node {
    enum class Kind : std::uint8_t {
        literal,
        input,          ///< A name that the caller gives a value.
        loop_variable,  ///< A name that a comprehension does.
        chain,          ///< Operands joined from the left by `operators`.
        comparison,     ///< True if `operators` hold between each two neighbours.
        any,
        all,
        negation,
        conditional,  ///< The value, the condition and the alternative.
        call,
        list,
        comprehension  ///< The item, the list to loop over, and perhaps a filter. `name` is the variable.
    };

    Kind kind = Kind::literal;
    std::vector<Node> operands{};
    std::vector<Operator> operators{};
    Datum value{};
    Function function = nullptr;
    std::string name{};
    std::size_t slot = 0;  ///< Where a name's value is, among the inputs or the loop variables.
};

/// Every name comes out as an `input` with no slot. Throws InvalidArgument.
Node parse(std::string_view text);

}  // namespace yoke::t1
