// The tests of yoke::mpi. The program starts itself under mpirun, with 1, 2 and 4 ranks.
#include "support/mpirun.hpp"
#include "support/runner.hpp"

#include <yoke/error.hpp>
#include <yoke/mpi.hpp>

#include <iostream>

namespace {

bool is_refused_without_mpi() {
    try {
        yoke::mpi::collectively(MPI_COMM_WORLD, [] {});
    } catch (const yoke::InvalidArgument&) {
        return true;
    }
    std::cerr << "a call was not refused while MPI was not running\n";
    return false;
}

int test_as_rank(int argc, char** argv) {
    if (!is_refused_without_mpi()) return 1;
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    int count = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    const int status = test::run_tests(argc, argv, {{"[several-ranks]", count > 1}});
    MPI_Finalize();
    return is_refused_without_mpi() ? status : 1;
}

int launch_ranks(int argc, char** argv) {
    const test::TemporaryFolder caches;
    // Two devices to deal out, even where there is only a CPU.
    const test::ScopedVariable cpus{"POCL_DEVICES", "pthread pthread"};
    int failed = 0;
    for (const int count : {1, 2, 4}) {
        const test::Outcome outcome = test::run_ranks(count, {argv, argv + argc}, caches.path());
        std::cout << count << " rank(s):\n" << outcome.out << outcome.err << std::flush;
        failed += outcome.status != 0 ? 1 : 0;
    }
    return failed;
}

}  // namespace

int main(int argc, char** argv) try {
    return std::getenv("OMPI_COMM_WORLD_RANK") != nullptr ? test_as_rank(argc, argv) : launch_ranks(argc, argv);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
