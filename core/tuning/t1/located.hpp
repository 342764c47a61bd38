// Throwing errors that say where in a problem file they arose.
#pragma once

#include <yoke/error.hpp>

#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace yoke::t1 {

template <typename... Values>
[[noreturn]] void fail(fmt::format_string<Values...> format, Values&&... values) {
    throw InvalidArgument{fmt::format(format, std::forward<Values>(values)...)};
}

/// Returns what `call` does, and puts `place` in front of the message of its InvalidArgument.
template <typename Call>
auto located(std::string_view place, const Call& call) {
    try {
        return call();
    } catch (const InvalidArgument& error) {
        fail("{}: {}", place, error.what());
    }
}

}  // namespace yoke::t1
