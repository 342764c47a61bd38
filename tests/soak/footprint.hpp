// What a process holds, for telling whether it grows.
#pragma once

#include <yoke/context.hpp>

#include <cstdint>

namespace soak {

/// Sizes are in KiB.
struct Footprint {
    std::int64_t resident = 0;
    std::int64_t device_pool = 0;
    std::int64_t pinned_pool = 0;
    std::int64_t device_used = 0;  ///< By the driver's count, which takes in every process.
    std::int64_t descriptors = 0;

    static Footprint of(const yoke::Context& context);
};

}  // namespace soak
