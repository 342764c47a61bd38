// Shows that the installed component links and loads. That needs no launcher, as MPI is never started.
#include <yoke/error.hpp>
#include <yoke/mpi.hpp>

int main() try {
    static_cast<void>(yoke::mpi::local_device(MPI_COMM_WORLD));
    return 1;
} catch (const yoke::InvalidArgument&) {
    return 0;
}
