// The kernel that does a step's arithmetic.
#pragma once

#include "water.hpp"

#include <yoke/config.hpp>

#include <string_view>

namespace water {

/// A rectangle of a tile's cells. The bottom row and the right column are not in it.
struct Patch {
    std::int64_t top = 0;
    std::int64_t bottom = 0;
    std::int64_t left = 0;
    std::int64_t right = 0;
};

/// The two numbers that pass between one step and the next, on the device.
struct Pace {
    explicit Pace(const yoke::CommandQueue& queue);

    yoke::DeviceArray<float> ratio;            ///< The time step over the cell size. It starts at 0.
    yoke::DeviceArray<std::uint32_t> fastest;  ///< The bits of the greatest wave speed. It starts at 0.
};

class Advance {
public:
    /// A work-group has BLOCK work-items, and each takes WIDTH columns of ROWS rows. No choice changes the result.
    static yoke::Config default_config() { return {{"BLOCK", 128}, {"WIDTH", 4}, {"ROWS", 16}}; }
    static std::string_view source();

    Advance(const yoke::Context& context, const yoke::Config& config);

    /// Enqueues a step of the patch, which also raises `pace.fastest` to its new wave speeds.
    void operator()(const yoke::CommandQueue& queue, const Water& from, const Water& to, const Patch& patch,
                    const Pace& pace) const;

private:
    int block_;
    int width_;
    int rows_;
    yoke::Kernel kernel_;
};

}  // namespace water
