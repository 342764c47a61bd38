// Telling a misspelt key from one that another tool has added, which is allowed.
#pragma once

#include <string_view>

namespace yoke::t1 {

/// Whether a key is none of the format's, but differs from `wanted` only by case or by a slip or two.
bool is_misspelling(std::string_view key, std::string_view wanted);

}  // namespace yoke::t1
