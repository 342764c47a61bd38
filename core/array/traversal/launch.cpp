#include "array/traversal/launch.hpp"

#include "base/access.hpp"
#include "runtime/command/queue_state.hpp"

namespace yoke::detail {

std::size_t max_parameters() noexcept {
    // The last is kept for a trailing LocalMemory.
    return backend::max_arguments - 1;
}

void TraversalLaunch::enqueue(const CommandQueue& queue, const Kernel& kernel, std::vector<Argument> operands) const {
    operands.push_back(itinerary.argument_for(operands));
    if (!shares.empty()) operands.push_back(struct_argument(shares));
    if (partial_bytes == 0) return queue.launch(kernel, grid, operands);

    const Buffer partials{queue.context(), partial_bytes};
    const Buffer arrivals = Access::state(queue).lasting_zeros(most_gatherings * sizeof(std::uint32_t),
                                                               [&](const Buffer& buffer) { queue.zero(buffer); });
    operands.insert(operands.end(), {partials, arrivals});
    queue.launch(kernel, grid, operands);
}

}  // namespace yoke::detail
