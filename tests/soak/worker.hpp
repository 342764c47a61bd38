// One thread's random work.
#pragma once

#include "soak/workshop.hpp"

#include <cstdint>

namespace soak {

struct Tally {
    std::int64_t operations = 0;   ///< Allocations, copies, launches, built-ins, replays, hand-offs and drops.
    std::int64_t comparisons = 0;  ///< Of a whole matrix with what the host worked out.
};

/// Does at least so many operations, and reads back every result before it is overwritten or dropped.
/// Throws std::runtime_error if one is wrong.
Tally work(Workshop& workshop, std::uint64_t seed, std::int64_t operations);

}  // namespace soak
