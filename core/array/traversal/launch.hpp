// A launch of a traversal's kernel, with everything worked out but its buffers and scalars. It can be used again.
#pragma once

#include "array/traversal/itinerary.hpp"

#include <yoke/queue.hpp>

namespace yoke::detail {

/// The most that any kernel may have.
std::size_t max_parameters() noexcept;

struct TraversalLaunch {
    /// `operands` are the `elements_of` the strands that have memory, then the tables, and then the scalars.
    void enqueue(const CommandQueue& queue, const Kernel& kernel, std::vector<Argument> operands) const;

    /// The most arguments that `enqueue` adds to those.
    static constexpr std::size_t own_arguments = 4;

    Itinerary itinerary;
    std::vector<std::int64_t> shares;  ///< If not empty, the second half's struct that shares out the work.
    Grid grid;
    std::size_t partial_bytes = 0;  ///< If not 0, work-groups pass their totals on through so much memory.
};

/// The most sets of outputs that may each gather the totals of several work-groups in one launch.
inline constexpr std::int64_t most_gatherings = 16384;

}  // namespace yoke::detail
