// The processes that share the basin. Only mpi_ranks.cpp knows of MPI.
#pragma once

#include "water.hpp"

#include <functional>
#include <memory>
#include <stdexcept>

namespace water {

/// A failure that every rank has met, so that all can leave in good order.
class SharedFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Fills the ghost cells that face other ranks, while the queue runs the work that `meanwhile` enqueues.
using Exchange = std::function<void(const yoke::CommandQueue& queue, const std::function<void()>& meanwhile)>;

/// All ranks make the same calls in the same order, but for `rank`, `count` and `abandon`.
class Ranks {
public:
    virtual ~Ranks() = default;

    [[nodiscard]] virtual int rank() const = 0;
    [[nodiscard]] virtual int count() const = 0;

    /// Calls `action`. If it throws on any rank, this throws SharedFailure on all.
    void together(const std::function<void()>& action) const;

    [[nodiscard]] virtual yoke::Device device() const = 0;

    /// Divides the basin, and returns this rank's tile. The calls below are about that division.
    [[nodiscard]] virtual Tile divide(const Basin& basin) = 0;

    [[nodiscard]] virtual Exchange connect(const Water& water) const = 0;

    /// Raises one number on the device to the greatest that any rank has. With other ranks, it waits.
    virtual void share_maximum(const yoke::CommandQueue& queue, const yoke::DeviceArray<std::uint32_t>& number) = 0;

    /// The whole field on rank 0, and the rank's own tile of it on the others.
    [[nodiscard]] virtual yoke::HostArray<float> gather(const yoke::HostArray<float>& tile) const = 0;

    /// Ends the other ranks, after a failure that they know nothing of.
    virtual void abandon() const = 0;

private:
    /// As `yoke::mpi::collectively`.
    virtual void collectively(const std::function<void()>& action) const = 0;
};

/// MPI's ranks if a launcher such as mpirun started the program, or else this process alone.
std::unique_ptr<Ranks> join_ranks();

/// Starts MPI. Only a build with MPI has it.
std::unique_ptr<Ranks> join_mpi_ranks();

}  // namespace water
