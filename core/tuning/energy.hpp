// The energy that some work takes, from the device's own counter.
#pragma once

#include <yoke/queue.hpp>

#include <functional>

namespace yoke::detail {

/// Throws Unsupported if the device has no such counter.
void require_energy_counter(const Context& context);

/// In joules, for one call of `enqueue`, which puts about so many `seconds` of work on the queue. The counter moves
/// only a few times a second, so this keeps the device busy for about half a second.
double energy_of(const CommandQueue& queue, const std::function<void()>& enqueue, double seconds);

}  // namespace yoke::detail
