// A program written against release 1.0's yoke::mpi, for one rank. It is never edited.
#include "check.hpp"

#include <yoke/mpi.hpp>

#include <vector>

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    const int ranks = 1;
    const int periodic = 1;
    MPI_Comm ring = MPI_COMM_NULL;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, &periodic, 0, &ring);
    {
        const yoke::CommandQueue queue{yoke::Context{yoke::mpi::local_device(ring)}};
        const yoke::HaloArray<int> field{queue, {3}, {1}};
        yoke::mpi::collectively(ring, [&] { field.set(queue, std::vector{1, 2, 3}); });
        const yoke::mpi::HaloExchange exchange{ring, {yoke::mpi::HaloExchange::Field{field}}};
        exchange.start(queue);
        exchange.finish(queue);
        CHECK(field.whole().get(queue).to_vector() == std::vector{3, 1, 2, 3, 1});
    }
    MPI_Comm_free(&ring);
    MPI_Finalize();
    return failures == 0 ? 0 : 1;
}
