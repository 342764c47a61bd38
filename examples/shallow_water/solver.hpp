// Stepping one rank's tile through time.
#pragma once

#include "advance.hpp"
#include "ranks.hpp"

#include <yoke/recording.hpp>

#include <optional>

namespace water {

/// Throws if the device cannot hold a solver for a tile of this shape.
void require_room(const yoke::DeviceInfo& device, const yoke::Shape& shape);

class Solver {
public:
    /// Allocates and compiles. It involves no other rank, as all the calls below do.
    Solver(Ranks& ranks, const yoke::CommandQueue& queue, const Basin& basin, const Tile& tile,
           const yoke::Config& config);

    void connect();

    /// Starts from still water of this depth, to run for so many seconds. Call it once, after `connect`.
    void start(const yoke::HostArray<float>& depth, double seconds);

    /// Enqueues the longest step that is stable. A rank on its own does not wait.
    void step();

    /// The same as so many calls of `step`. A rank on its own replays a recording, which saves most of the launches'
    /// cost.
    void steps(std::int64_t count);

    /// It is even, so that a replay leaves the water in the arrays where it found it.
    static constexpr int steps_in_recording = 16;

    /// Steps until the time is up, and returns how many steps there have been. Waits.
    std::int64_t run();

    [[nodiscard]] const Water& water() const { return water_[now_]; }

private:
    /// A step of the length that `pace_` holds.
    void advance();
    void fill_ghosts(const Water& water) const;

    Ranks& ranks_;
    yoke::CommandQueue queue_;
    double cell_size_;
    Tile tile_;
    Advance advance_;
    yoke::Kernel fill_ghosts_;
    yoke::Kernel choose_step_;

    std::array<Water, 2> water_;  // They take turns as the old and the new.
    std::array<Exchange, 2> exchanges_;
    std::array<std::optional<yoke::Recording>, 2> recorded_steps_;  // From each of them.
    std::size_t now_ = 0;
    Pace pace_;
    yoke::DeviceArray<std::int64_t> clock_;
    float tick_over_cell_size_ = 0;
};

}  // namespace water
