// Several devices and machines. This is the optional library yoke::mpi, so yoke.hpp leaves it out.
//
// Everything here is collective: each rank of the communicator calls it, in the same order. It talks over a duplicate
// of the communicator, where a failure of MPI throws Error whatever the caller's error handler is.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/device.hpp>
#include <yoke/halo_array.hpp>
#include <yoke/queue.hpp>

#include <mpi.h>

#include <array>
#include <cstddef>
#include <functional>
#include <vector>

namespace yoke {
inline namespace v2 {
namespace mpi {

/// Calls `action`, and waits for the other ranks. If it throws on any, this throws on all, so that none is left
/// waiting: the rank's own exception, or else an Error with the first failed rank's number and message.
YOKE_API void collectively(MPI_Comm communicator, const std::function<void()>& action);

/// Deals out cards to the ranks of each machine in turn: `default_device()`, and the others of its platform and kind
/// that the environment allows. Waits for the other ranks. Throws NoDevice, as `collectively` does.
YOKE_API Device local_device(MPI_Comm communicator);

/// Fills the ghost cells of halo arrays, corners included, with the edges of the neighbouring ranks' arrays.
/// It belongs to one thread at a time.
class YOKE_API HaloExchange {
public:
    /// A HaloArray of any element type.
    class Field {
    public:
        template <typename T>
        Field(const HaloArray<T>& array)
            : strips_{[array] {
                  std::vector<Strips> axes;
                  for (std::size_t axis = 0; axis < array.shape().rank(); ++axis) {
                      axes.push_back({{array.edge(axis, Side::low), array.edge(axis, Side::high)},
                                      {array.ghost(axis, Side::low), array.ghost(axis, Side::high)}});
                  }
                  return axes;
              }} {}

    private:
        friend HaloExchange;
        struct Strips {
            std::array<Array, 2> edges;
            std::array<Array, 2> ghosts;
        };

        // Called by the exchange, so that an array with no edges is refused on every rank.
        std::function<std::vector<Strips>()> strips_;
    };

    /// `cartesian` has a dimension for each axis of the fields, which share a context. Waits for the other ranks.
    /// Throws OutOfMemory, or InvalidArgument, also if a halo is wider than its interior, neighbours' edges differ in
    /// shape or dtype, or one message would reach 2 GiB, as `collectively` does.
    HaloExchange(MPI_Comm cartesian, const std::vector<Field>& fields);

    /// Starts an exchange of the edges as the queue's work so far leaves them. Does not wait. Until `finish`, later
    /// work must neither write edges nor touch ghost cells. Throws InvalidArgument if an exchange is under way.
    void start(const CommandQueue& queue) const;

    /// Waits for the edges and the neighbours, but not for work enqueued since `start`, and holds the queue's later
    /// work until the ghost cells are filled. Throws InvalidArgument if no exchange is under way.
    void finish(const CommandQueue& queue) const;

private:
    class State;
    detail::Shared<State> state_;
};

}  // namespace mpi
}  // namespace v2
}  // namespace yoke
