// Random numbers that are the same with every standard library, which the standard distributions are not.
#pragma once

#include <yoke/api.hpp>

#include <cstddef>
#include <cstdint>
#include <random>

namespace yoke::detail {

class Random {
public:
    explicit Random(std::uint64_t seed) : engine_{seed} {}

    /// From 0 to `limit` - 1. The remainder's bias is negligible, since limits are far below 2^64.
    std::size_t below(std::size_t limit) { return engine_() % limit; }

private:
    std::mt19937_64 engine_;
};

}  // namespace yoke::detail
