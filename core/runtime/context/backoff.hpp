#pragma once

#include <yoke/api.hpp>

#include <algorithm>
#include <chrono>

namespace yoke::detail {

/// The pauses between polls: short at first, then a millisecond.
class Backoff {
public:
    std::chrono::microseconds next() noexcept {
        pause_ = std::min(pause_ * 3 / 2, std::chrono::microseconds{1000});
        return pause_;
    }

private:
    std::chrono::microseconds pause_{8};
};

}  // namespace yoke::detail
