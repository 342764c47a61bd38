// Throwing errors that say where in a problem file they arose.
#pragma once

#include "base/fail.hpp"

#include <string_view>

namespace yoke::t1 {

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
