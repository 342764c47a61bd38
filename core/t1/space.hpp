// The parts of a problem file that say what to search, and for how long.
#pragma once

#include "t1/field.hpp"

#include <yoke/search.hpp>

#include <optional>

namespace yoke::t1 {

/// Each takes the top of the file, and throws InvalidArgument. So may the conditions of the space.
SearchSpace read_space(const Field& top);
std::optional<Config> read_default_config(const Field& top, const SearchSpace& space);
SearchOptions read_search_options(const Field& top, const SearchSpace& space);

/// The `Value` of an object, as its `Type` has it.
Value read_typed_value(const Field& entry);

}  // namespace yoke::t1
