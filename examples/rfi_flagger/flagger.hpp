// The flagger for one chunk of baselines that is on the device.
#pragma once

#include "steps.hpp"

#include <vector>

namespace rfi {

/// From the slot "vis", and "input_flags" if there are any, to "flags". All are channels x baselines.
/// The flags take the place of the deviations, which nothing needs by then.
class Flagger final : public yoke::Sequence {
public:
    /// Allocates every slot. Throws yoke::InvalidArgument for an extent or a width out of range.
    Flagger(const yoke::CommandQueue& queue, Extent extent, int width, InputFlags input_flags);

    /// For the runs from now on: call it before the first. No earlier one may still be under way.
    /// Throws yoke::InvalidArgument for no baselines, or more than the extent has.
    void set_parameters(const Parameters& parameters);

    /// Tunes each step on what the one before makes of the data in the slots. The chunk must be full.
    void tune();

private:
    std::vector<Step*> steps_;
};

}  // namespace rfi
