// Finding the `#include` lines of a source.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace yoke {
inline namespace v2 {
namespace detail {

struct IncludeDirective {
    std::size_t begin = 0;  ///< The offset of the `#`.
    std::size_t end = 0;    ///< The offset after the closing quote or bracket.
    std::size_t line = 0;
    std::string_view header;  ///< Empty if a macro supplies it.
    bool quoted = false;
};

/// Skips comments and strings. It does not evaluate `#if`, so it also finds directives that the compiler will skip.
std::vector<IncludeDirective> find_includes(std::string_view text);

}  // namespace detail
}  // namespace v2
}  // namespace yoke
