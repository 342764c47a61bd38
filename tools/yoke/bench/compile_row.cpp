// The warm-compile row. It needs processes of its own, as drivers read their cache settings when they start.
#include "bench/rows.hpp"
#include "commands.hpp"
#include "data.hpp"
#include "process.hpp"
#include "temporary_folder.hpp"

#include <fmt/core.h>

#include <chrono>
#include <complex>
#include <fstream>

namespace yoke::tool {
namespace {

/// Runs `time_compiles` with every cache in the folder, and returns its answer.
double compile_seconds(const TemporaryFolder& folder, bool driver_caches) {
    const std::vector<std::string> settings{"YOKE_CACHE_DIR=" + folder.path(),
                                            "YOKE_CACHE_MIB=",
                                            "CUDA_CACHE_PATH=" + folder.path() + "/cuda",
                                            "POCL_CACHE_DIR=" + folder.path() + "/pocl",
                                            fmt::format("CUDA_CACHE_DISABLE={:d}", !driver_caches),
                                            fmt::format("POCL_KERNEL_CACHE={:d}", driver_caches)};
    const std::string answer = folder.path() + "/seconds";
    double seconds = 0;
    if (!run_self({time_compiles_command}, settings, answer) || !(std::ifstream{answer} >> seconds))
        throw Error{"the process that times compiles failed"};
    return seconds;
}

}  // namespace

int time_compiles() {
    const Context context{default_device()};
    const CommandQueue queue{context};
    // The first compile and launch load the driver's libraries, which is not what the row is about.
    queue.launch(context.compile("KERNEL void nothing(int value) {}").kernel("nothing"), {{1}, {1}}, 0);

    std::vector<double> times;
    for (const DType type :
         {dtype<std::uint8_t>, dtype<std::int16_t>, dtype<float>, dtype<double>, dtype<std::complex<double>>}) {
        const Array input = random_array(type, {512, 512});
        const Array src{context, type, input.shape()};
        const Array dest{context, type, input.shape()};
        src.set(queue, input);
        const auto start = std::chrono::steady_clock::now();
        transpose(queue, src, dest);
        times.push_back(std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count());
        require_right(is_transpose(input, dest.get(queue)), "a transpose");
    }
    fmt::print("{}\n", median(times));
    return 0;
}

Measurements rows::warm_compile(Bench& bench) {
    const TemporaryFolder folder;
    const double cold = compile_seconds(folder, false);
    const auto line = [&](const char* work, double warm) {
        return Measurement{work,       Measurement::Unit::microseconds, warm * 1e6, "first compile",
                           cold * 1e6, bench.target_on_any_backend(20)};
    };
    const double warm = compile_seconds(folder, false);
    const TemporaryFolder with_driver_caches;
    compile_seconds(with_driver_caches, true);
    return {line("transpose, drivers' caches off", warm),
            line("transpose, drivers' caches on", compile_seconds(with_driver_caches, true))};
}

}  // namespace yoke::tool
