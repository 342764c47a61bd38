// Throwing with a formatted message.
#pragma once

#include <yoke/error.hpp>

#include <fmt/core.h>

#include <utility>

namespace yoke {
inline namespace v2 {

/// Cold and never inlined, so that a check costs its caller one untaken branch.
template <typename Exception = InvalidArgument, typename... Values>
[[noreturn, gnu::cold, gnu::noinline]] void fail(fmt::format_string<Values...> format, Values&&... values) {
    throw Exception{fmt::format(format, std::forward<Values>(values)...)};
}

}  // namespace v2
}  // namespace yoke
