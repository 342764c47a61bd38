#pragma once

#include <string>
#include <string_view>

namespace yoke {
inline namespace v2 {
namespace detail {

/// The 128-bit XXH3 hash, as 32 hexadecimal digits.
std::string hash(std::string_view bytes);

}  // namespace detail
}  // namespace v2
}  // namespace yoke
