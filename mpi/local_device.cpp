// Giving each rank of a machine a card.
#include <yoke/mpi.hpp>

#include "communicator.hpp"

#include <yoke/error.hpp>

#include <algorithm>
#include <optional>
#include <string>

namespace yoke {
inline namespace v2 {
namespace mpi {
namespace {

std::size_t rank_on_machine(const Communicator& communicator) {
    MPI_Comm machine = MPI_COMM_NULL;
    check(MPI_Comm_split_type(communicator.get(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine),
          "MPI_Comm_split_type");
    int rank = 0;
    const int status = MPI_Comm_rank(machine, &rank);
    MPI_Comm_free(&machine);
    check(status, "MPI_Comm_rank");
    return static_cast<std::size_t>(rank);
}

Device card_in_turn(std::size_t turn) {
    const DeviceInfo& best = default_device().info();
    // The ranks move in step, so one that got the CPU beside a GPU would hold up the rest.
    const auto is_peer = [&](const DeviceInfo& info) {
        return info.backend == best.backend && info.platform == best.platform && info.kind == best.kind;
    };
    // The filter is shown just the devices that the environment allows, best first.
    std::vector<std::string> cards;
    try {
        return default_device([&](const DeviceInfo& info) {
            if (is_peer(info) && std::ranges::count(cards, info.identity) == 0) cards.push_back(info.identity);
            return cards.size() > turn;
        });
    } catch (const NoDevice&) {
        const std::string& shared = cards[turn % cards.size()];
        return default_device([&](const DeviceInfo& info) { return is_peer(info) && info.identity == shared; });
    }
}

}  // namespace

Device local_device(MPI_Comm communicator) {
    const Communicator own{communicator};
    const std::size_t turn = rank_on_machine(own);
    std::optional<Device> device;
    own.collectively([&] { device = card_in_turn(turn); });
    return *device;
}

}  // namespace mpi
}  // namespace v2
}  // namespace yoke
