// The kinds of memory, and the pools that they come from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace yoke {
inline namespace v2 {

enum class Memory : std::uint8_t {
    device,  ///< The device's own. The host reaches it only by copies.
    shared,  ///< Shared virtual memory: the device's, except during `host_access`. It starts as zeros.
    mapped,  ///< The device's own, which the host can also write directly. See MappedArray.
    pinned,  ///< Host memory that the device copies to and from at full speed, without the host waiting.
    host,    ///< Ordinary host memory, which belongs to no context.
};

/// Sizes are in bytes, after rounding.
struct PoolUsage {
    std::size_t in_use = 0;              ///< Behind live handles.
    std::size_t idle = 0;                ///< Kept for reuse.
    std::size_t peak = 0;                ///< The most that `in_use + idle` has been.
    std::size_t blocks = 0;              ///< Allocations held from the driver, in use or idle.
    std::size_t driver_allocations = 0;  ///< Requests so far that the pool could not serve from idle blocks.
};

/// In bytes. An empty member means the default.
struct PoolLimits {
    /// Past this, in use and idle together, allocating throws OutOfMemory. By default only the driver sets a limit.
    std::optional<std::size_t> total{};
    /// Idle memory past this goes back to the driver at the next allocation or `finish`.
    /// By default a quarter of the device's memory, or 1 GiB for the kinds that the host can address.
    std::optional<std::size_t> idle{};
};

}  // namespace v2
}  // namespace yoke
