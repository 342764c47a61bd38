// Starting several ranks on this machine.
#pragma once

#include "support/system.hpp"

#include <cstdlib>

namespace test {

/// Runs a command on so many ranks of Open MPI, which talk only through shared memory and loopback. `caches` is a
/// folder that later runs may share. A run that hangs is ended after five minutes.
inline Outcome run_ranks(int count, const std::vector<std::string>& command, const std::string& caches) {
    // PoCL's own cache is not safe between processes, so each rank has one.
    std::vector<std::string> words{"mpirun",
                                   "--oversubscribe",
                                   "--bind-to",
                                   "none",
                                   "--timeout",
                                   "300",
                                   "-n",
                                   std::to_string(count),
                                   "sh",
                                   "-c",
                                   R"(POCL_CACHE_DIR="$0/pocl-$OMPI_COMM_WORLD_RANK" exec "$@")",
                                   caches};
    words.insert(words.end(), command.begin(), command.end());
    const char* sanitizer_options = std::getenv("ASAN_OPTIONS");
    return run(words, {{"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                       {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                       {"OMPI_MCA_mpi_yield_when_idle", "1"},
                       {"OMPI_MCA_plm", "isolated"},
                       {"OMPI_MCA_pml", "ob1"},
                       {"OMPI_MCA_btl", "self,vader"},
                       {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"},
                       {"OMPI_MCA_oob_tcp_if_include", "lo"},
                       {"OMPI_MCA_odls_base_sigkill_timeout", "0"},
                       // Open MPI never frees some of its memory.
                       {"ASAN_OPTIONS", std::string{sanitizer_options ? sanitizer_options : ""} + ":detect_leaks=0"},
                       {"YOKE_CACHE_DIR", caches + "/yoke"}});
}

}  // namespace test
