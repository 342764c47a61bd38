// The rows that time the host's side of a call.
#include "bench/rows.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace yoke::tool {

Measurements rows::launch(Bench& bench) {
    const Program program = bench.context().compile(R"(
        KERNEL void empty(GLOBAL float* array, int value) {}
        KERNEL void store(GLOBAL float* array, int value) { *array = value; })");
    const DeviceArray<float> array{bench.context(), {32}};
    const Grid grid{{32}, {32}};
    bench.queue().launch(program.kernel("store"), {{1}, {1}}, array, 7);
    require_right(array.get(bench.queue())(0) == 7, "a launch");

    const Kernel empty = program.kernel("empty");
    int value = 0;
    Measurement result = bench.compare_with_bare_launch("an empty kernel, two arguments",
                                                        [&] { bench.queue().launch(empty, grid, array, ++value); });
    result.target = bench.target_on_any_backend(1 / 1.08);
    return {result};
}

Measurements rows::allocate(Bench& bench) {
    constexpr int batch = 1000;
    const std::size_t bytes = bench.scaled(16 * mebibyte);
    // A context of its own, so that the pool's figures are this row's alone.
    const Context context{bench.context().device()};
    const CommandQueue queue{context};
    const Kernel use = context.compile("KERNEL void use(GLOBAL char* array) {}").kernel("use");
    const auto make = [&] { return DeviceArray<std::byte>{context, {bytes}}; };
    const auto make_and_use = [&] { queue.launch(use, {{32}, {32}}, make()); };
    for (int round = 0; round < 10'000; ++round) make_and_use();
    const std::size_t blocks = context.pool_usage().blocks;
    require_right(blocks <= 4, "reusing blocks");

    const DeviceArray<std::byte> kept = make();
    const auto in_batches = [&](auto round) {
        return Work{[&queue, round] {
                        for (int i = 0; i < batch; ++i) round();
                        queue.finish();
                    },
                    [] {}};
    };
    const auto [whole, use_alone] = time_in_turns(in_batches(make_and_use), in_batches([&] {
                                                      queue.launch(use, {{32}, {32}}, kept);
                                                  }),
                                                  41);
    const auto [unused, bare] =
        time_in_turns(in_batches(make), bench.on_bare([&] { static_cast<void>(bench.bare().allocate(bytes)); }));
    // Noise in the launches can hide part of the cost, but it is never less than that of an array that is not used.
    const double seconds = std::max(whole - use_alone, unused) / batch;
    return {{fmt::format("16 MiB; 10000 rounds held {} block(s)", blocks), Measurement::Unit::microseconds,
             seconds * 1e6, bench.bare().name() + " alloc and free", bare * 1e6, bench.target(30)}};
}

Measurements rows::tuned_launch(Bench& bench) {
    constexpr int batch = 1000;
    constexpr double allowed_seconds = 0.3e-6;
    constexpr const char* source = "KERNEL void empty(GLOBAL float* array, int value) {}";
    const CommandQueue& queue = bench.queue();
    const DeviceArray<float> array{bench.context(), {32}};
    SearchSpace space;
    space.add("GROUP", {32});
    const TunedKernel tuned{bench.context(), source, "empty", space};
    const Kernel plain = bench.context().compile(source).kernel("empty");
    const auto grid = [](const Config& config) { return cover({32}, {config.get<int>("GROUP")}); };
    tuned.launch(queue, grid, array, 0);
    const auto [seconds, plain_seconds] = time_in_turns(bench.on_yoke([&] {
        for (int i = 0; i < batch; ++i) tuned.launch(queue, grid, array, i);
    }),
                                                        bench.on_yoke([&] {
                                                            for (int i = 0; i < batch; ++i)
                                                                queue.launch(plain, {{32}, {32}}, array, i);
                                                        }),
                                                        41);
    return {{"an empty kernel, two arguments", Measurement::Unit::microseconds, seconds * 1e6 / batch, "a plain launch",
             plain_seconds * 1e6 / batch,
             bench.target_on_any_backend(plain_seconds / (plain_seconds + batch * allowed_seconds))}};
}

}  // namespace yoke::tool
