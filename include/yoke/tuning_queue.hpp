// Timing commands on the device.
#pragma once

#include <yoke/api.hpp>
#include <yoke/queue.hpp>

namespace yoke {
inline namespace v2 {

/// A profiling queue that times each command on the device, so that gaps between commands do not count.
class YOKE_API TuningQueue : public CommandQueue {
public:
    explicit TuningQueue(const Context& context);

    /// Starts a measurement, dropping any that is under way. Does not wait.
    void start() const;

    /// Waits for the commands since `start`, and returns their summed device time in seconds.
    /// Throws InvalidArgument if no measurement is under way.
    [[nodiscard]] double stop() const;
};

}  // namespace v2
}  // namespace yoke
