// Random work on eight threads, which checks every result, and that the process does not grow.
#include "soak/footprint.hpp"
#include "soak/worker.hpp"
#include "support/system.hpp"

#include <fmt/core.h>

#include <dlfcn.h>

#include <charconv>
#include <chrono>
#include <cstdio>
#include <future>
#include <random>
#include <span>
#include <stdexcept>

namespace {

using soak::Footprint;

constexpr int thread_count = 8;
constexpr int round_count = 10;
constexpr int warm_up_rounds = 3;

constexpr auto usage = R"(Usage: yoke_soak [--operations N] [--seed S] [--shared-device]
  --operations N   How many, over all threads. The default is 1000000.
  --seed S         Of the random choices. The threads' timing still varies.
  --shared-device  Other processes use the device, so only report the driver's count of its memory.
YOKE_BACKEND and YOKE_DEVICE choose the device.)";

struct Options {
    std::int64_t operations = 1'000'000;
    std::int64_t seed = 1;
    bool shared_device = false;
};

Options parse(std::span<char* const> words) {
    Options options;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string_view word = words[i];
        if (word == "--shared-device") {
            options.shared_device = true;
            continue;
        }
        if ((word != "--operations" && word != "--seed") || ++i == words.size()) throw std::invalid_argument{usage};
        const std::string_view digits = words[i];
        std::int64_t& value = word == "--seed" ? options.seed : options.operations;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
        if (error != std::errc{} || end != digits.end() || value < 1) {
            throw std::invalid_argument{fmt::format("{} is '{}', not a whole number above 0", word, digits)};
        }
    }
    return options;
}

/// Each round has new threads, and leaves nothing in use.
void run_round(soak::Workshop& workshop, std::mt19937_64& seeds, std::int64_t operations, soak::Tally& total) {
    std::array<std::future<soak::Tally>, thread_count> threads;
    for (auto& thread : threads)
        thread = std::async(std::launch::async, soak::work, std::ref(workshop), seeds(), operations / thread_count + 1);
    for (auto& thread : threads) {
        const soak::Tally tally = thread.get();
        total.operations += tally.operations;
        total.comparisons += tally.comparisons;
    }
}

/// A sanitizer holds on to freed memory, and finds leaks by itself.
bool sanitized() {
    return dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") != nullptr;
}

bool stayed_flat(const Footprint& warm, const Footprint& last, const Options& options) {
    struct Gauge {
        const char* name = nullptr;
        std::int64_t Footprint::*member = nullptr;
        std::int64_t allowance = 0;  // The high-water marks still creep up by chance, and drivers grow in 2 MiB steps.
        bool judged = true;
    };
    bool flat = true;
    for (const Gauge& gauge :
         {Gauge{"resident host memory, KiB", &Footprint::resident, 8192, !sanitized()},
          Gauge{"device pool, KiB", &Footprint::device_pool, 256},
          Gauge{"pinned pool, KiB", &Footprint::pinned_pool, 512},
          Gauge{"device memory in use, KiB", &Footprint::device_used, 8192, !options.shared_device},
          Gauge{"descriptors", &Footprint::descriptors, 0}}) {
        const std::int64_t growth = last.*gauge.member - warm.*gauge.member;
        const bool within = growth <= gauge.allowance;
        const char* verdict = within ? "flat" : "GREW";
        fmt::print("{:<26} {:>9} after the warm-up, {:+} since, {} allowed: {}\n", gauge.name, warm.*gauge.member,
                   growth, gauge.allowance, gauge.judged ? verdict : "not judged");
        flat = flat && (within || !gauge.judged);
    }
    return flat;
}

bool pools_empty_out(const yoke::Context& context) {
    context.trim();
    const std::size_t blocks = context.pool_usage().blocks + context.pool_usage(yoke::Memory::pinned).blocks;
    fmt::print("{} blocks are left after trimming\n", blocks);
    return blocks == 0;
}

bool soak_device(const Options& options) {
    soak::Workshop workshop;
    const yoke::DeviceInfo& device = workshop.context.device().info();
    fmt::print("{} ({}), {} threads, seed {}; memory in KiB\n", device.name, device.backend, thread_count,
               options.seed);
    constexpr auto row = "{:>8} {:>11} {:>12} {:>9} {:>12} {:>12} {:>12} {:>12}\n";
    fmt::print(row, "seconds", "operations", "comparisons", "resident", "device pool", "pinned pool", "device used",
               "descriptors");

    std::mt19937_64 seeds{static_cast<std::uint64_t>(options.seed)};
    const auto start = std::chrono::steady_clock::now();
    soak::Tally total;
    Footprint warm;
    Footprint last;
    for (int round = 1; round <= round_count; ++round) {
        run_round(workshop, seeds, options.operations / round_count + 1, total);
        last = Footprint::of(workshop.context);
        if (round == warm_up_rounds) warm = last;
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
        fmt::print(row, fmt::format("{:.1f}", elapsed.count()), total.operations, total.comparisons, last.resident,
                   last.device_pool, last.pinned_pool, last.device_used, last.descriptors);
        std::fflush(stdout);
    }
    const bool flat = stayed_flat(warm, last, options);
    return pools_empty_out(workshop.context) && flat;
}

}  // namespace

int main(int argc, char** argv) try {
    const Options options = parse({argv + 1, argv + argc});
    const test::TemporaryFolder caches;
    const test::ScopedVariable cache{"YOKE_CACHE_DIR", caches / "yoke"};
    const test::ScopedVariable store{"YOKE_TUNE_DB", caches / "tuning.db"};
    const test::ScopedVariable pocl_cache{"POCL_CACHE_DIR", caches / "pocl"};
    const bool passed = soak_device(options);
    std::puts(passed ? "passed" : "FAILED");
    return passed ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
