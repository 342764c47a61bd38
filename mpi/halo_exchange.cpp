#include <yoke/mpi.hpp>

#include "communicator.hpp"

#include <yoke/error.hpp>

#include <fmt/core.h>

#include <climits>
#include <numeric>
#include <optional>
#include <string>

namespace yoke {
inline namespace v2 {
namespace mpi {
namespace {

constexpr std::size_t low = 0;
constexpr std::size_t high = 1;

/// One strip of every field, and a pinned buffer in which they travel as one message.
class Parcel {
public:
    Parcel(const Context& context, const std::vector<Array>& strips) : strips_{strips}, buffer_{context, 0} {
        std::vector<std::size_t> offsets;
        std::size_t bytes = 0;
        for (const Array& strip : strips) {
            // An array starts at a whole element, and is quickest to copy from a whole vector.
            const std::size_t alignment = std::lcm(strip.dtype().size, std::size_t{16});
            offsets.push_back((bytes + alignment - 1) / alignment * alignment);
            bytes = offsets.back() + strip.bytes();
        }
        if (bytes > INT_MAX) {
            throw InvalidArgument{
                fmt::format("the edges on one side have {} bytes, and the limit is {}", bytes, INT_MAX)};
        }
        buffer_ = Buffer{context, bytes, Memory::pinned};
        for (std::size_t i = 0; i < strips.size(); ++i) {
            const DType type = strips[i].dtype();
            const Placement placement{.offset = static_cast<std::int64_t>(offsets[i] / type.size)};
            staged_.emplace_back(buffer_, type, strips[i].shape(), placement);
        }
    }

    void pack(const CommandQueue& queue) const { copy_each(queue, strips_, staged_); }
    void unpack(const CommandQueue& queue) const { copy_each(queue, staged_, strips_); }

    [[nodiscard]] void* data() const { return buffer_.host().data(); }
    [[nodiscard]] int bytes() const { return static_cast<int>(buffer_.size()); }

    static void copy_each(const CommandQueue& queue, const std::vector<Array>& from, const std::vector<Array>& to) {
        for (std::size_t i = 0; i < from.size(); ++i) queue.copy(from[i], to[i]);
    }

private:
    std::vector<Array> strips_;
    Buffer buffer_;
    std::vector<Array> staged_;
};

/// One end of one axis. It has parcels only if its neighbour is another rank.
struct Face {
    int neighbour = MPI_PROC_NULL;
    std::vector<Array> edges;
    std::vector<Array> ghosts;
    std::optional<Parcel> outgoing;
    std::optional<Parcel> incoming;
};

using Axis = std::array<Face, 2>;

std::string describe(const std::vector<Array>& strips) {
    std::string text;
    for (const Array& strip : strips) {
        text += fmt::format("{}{} {}", text.empty() ? "" : ", ", strip.dtype().name(), strip.shape().to_string());
    }
    return text;
}

std::size_t count_dimensions(MPI_Comm communicator) {
    int topology = MPI_UNDEFINED;
    check(MPI_Topo_test(communicator, &topology), "MPI_Topo_test");
    if (topology != MPI_CART) throw InvalidArgument{"a halo exchange needs a communicator from MPI_Cart_create"};
    int dimensions = 0;
    check(MPI_Cartdim_get(communicator, &dimensions), "MPI_Cartdim_get");
    return static_cast<std::size_t>(dimensions);
}

}  // namespace

class HaloExchange::State {
public:
    State(MPI_Comm cartesian, const std::vector<Field>& fields)
        : communicator_{cartesian}, rank_{communicator_.rank()}, axes_(count_dimensions(communicator_.get())) {
        communicator_.collectively([&] { lay_out(fields); });
        for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
            communicator_.collectively([&] { compare_with_neighbour(axis); });
        }
    }

    void start(const CommandQueue& queue) {
        if (under_way_) throw InvalidArgument{"the halo exchange has started already, and must finish first"};
        require_own_context(queue);
        queue_->wait_for(queue.marker());
        queue.flush();
        send_off(axes_.front());
        queue_->flush();
        under_way_ = true;
    }

    void finish(const CommandQueue& queue) {
        if (!under_way_) throw InvalidArgument{"the halo exchange cannot finish, as it has not started"};
        require_own_context(queue);
        under_way_ = false;
        // The caller's work is to run while the host waits here.
        queue.flush();
        for (const Axis& axis : axes_) {
            // An axis's edges take in the ghost cells of those before it, which is what fills the corners.
            if (&axis != &axes_.front()) send_off(axis);
            deliver(axis);
        }
        queue.wait_for(queue_->marker());
        queue_->flush();
    }

private:
    void lay_out(const std::vector<Field>& given) {
        using Strips = std::vector<Field::Strips>;
        std::vector<Strips> fields;
        for (const Field& field : given) fields.push_back(field.strips_());
        if (fields.empty()) throw InvalidArgument{"a halo exchange needs at least one field"};
        const auto context_of = [](const Strips& field) { return field.front().edges[low].buffer().context(); };
        const Context context = context_of(fields.front());
        for (std::size_t i = 0; i < fields.size(); ++i) {
            if (fields[i].size() != axes_.size()) {
                throw InvalidArgument{fmt::format("field {} has rank {}, but the communicator has {} dimension(s)", i,
                                                  fields[i].size(), axes_.size())};
            }
            if (context_of(fields[i]) != context) {
                throw InvalidArgument{fmt::format("field {} belongs to another context than field 0", i)};
            }
        }

        queue_.emplace(context);
        for (std::size_t index = 0; index < axes_.size(); ++index) {
            Axis& axis = axes_[index];
            check(MPI_Cart_shift(communicator_.get(), static_cast<int>(index), 1, &axis[low].neighbour,
                                 &axis[high].neighbour),
                  "MPI_Cart_shift");
            for (const std::size_t side : {low, high}) {
                Face& face = axis[side];
                for (const Strips& field : fields) {
                    face.edges.push_back(field[index].edges[side]);
                    face.ghosts.push_back(field[index].ghosts[side]);
                }
                if (face.neighbour == MPI_PROC_NULL || face.neighbour == rank_) continue;
                face.outgoing.emplace(context, face.edges);
                face.incoming.emplace(context, face.ghosts);
            }
        }
    }

    void compare_with_neighbour(std::size_t index) const {
        const Axis& axis = axes_[index];
        const std::string ours = describe(axis[low].edges);
        const std::string theirs = communicator_.pass_on(ours, axis[high].neighbour, axis[low].neighbour);
        if (axis[low].neighbour != MPI_PROC_NULL && theirs != ours) {
            throw InvalidArgument{fmt::format("along axis {}, the edges of rank {} are {}, but those of rank {} are {}",
                                              index, axis[low].neighbour, theirs, rank_, ours)};
        }
    }

    void require_own_context(const CommandQueue& queue) const {
        if (queue.context() != queue_->context()) {
            throw InvalidArgument{"a halo exchange needs a queue of its fields' own context"};
        }
    }

    /// Enqueues the copies of the edges: to the host, or straight to the other end if the rank is its own neighbour.
    void send_off(const Axis& axis) const {
        for (const std::size_t side : {low, high}) {
            const Face& face = axis[side];
            if (face.outgoing) face.outgoing->pack(*queue_);
            if (face.neighbour == rank_) Parcel::copy_each(*queue_, face.edges, axis[high - side].ghosts);
        }
    }

    /// Swaps parcels with the neighbours, and enqueues the copies to the ghost cells.
    void deliver(const Axis& axis) const {
        if (!axis[low].outgoing && !axis[high].outgoing) return;
        // This also ends the last exchange's copies from the incoming parcels.
        queue_->finish();
        for (const std::size_t side : {low, high}) {
            // Every rank passes its parcel the same way, so two that are neighbours twice over cannot mix them up.
            const Face& to = axis[side];
            const Face& from = axis[high - side];
            check(MPI_Sendrecv(to.outgoing ? to.outgoing->data() : nullptr, to.outgoing ? to.outgoing->bytes() : 0,
                               MPI_BYTE, to.neighbour, 0, from.incoming ? from.incoming->data() : nullptr,
                               from.incoming ? from.incoming->bytes() : 0, MPI_BYTE, from.neighbour, 0,
                               communicator_.get(), MPI_STATUS_IGNORE),
                  "MPI_Sendrecv");
            if (from.incoming) from.incoming->unpack(*queue_);
        }
    }

    Communicator communicator_;
    int rank_;
    std::vector<Axis> axes_;
    std::optional<CommandQueue> queue_;  // Made where a failure reaches every rank.
    bool under_way_ = false;
};

HaloExchange::HaloExchange(MPI_Comm cartesian, const std::vector<Field>& fields)
    : state_{std::make_shared<State>(cartesian, fields)} {}

void HaloExchange::start(const CommandQueue& queue) const {
    state_->start(queue);
}

void HaloExchange::finish(const CommandQueue& queue) const {
    state_->finish(queue);
}

}  // namespace mpi
}  // namespace v2
}  // namespace yoke
