#pragma once

#include <yoke/api.hpp>

#include <string>
#include <string_view>

namespace yoke::detail {

/// The 128-bit XXH3 hash, as 32 hexadecimal digits.
std::string hash(std::string_view bytes);

}  // namespace yoke::detail
