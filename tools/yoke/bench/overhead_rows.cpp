// The rows that time the host's side of a call.
#include "bench/rows.hpp"

namespace yoke::tool {

Measurements rows::launch(Bench& bench) {
    constexpr int batch = 1000;
    const Program program = bench.context().compile(R"(
        KERNEL void empty(GLOBAL float* array, int value) {}
        KERNEL void store(GLOBAL float* array, int value) { *array = value; })");
    const DeviceArray<float> array{bench.context(), {32}};
    const Grid grid{{32}, {32}};
    bench.queue().launch(program.kernel("store"), {{1}, {1}}, array, 7);
    require_right(array.get(bench.queue())(0) == 7, "a launch");

    const Kernel empty = program.kernel("empty");
    BareDriver& bare = bench.own_driver();
    const BareMemory bare_array = bare.allocate(array.bytes());
    // Each batch ends with a wait, so that no launch is held up by a full queue.
    const auto through_yoke = [&] {
        for (int i = 0; i < batch; ++i) bench.queue().launch(empty, grid, array, i);
        bench.queue().finish();
    };
    const auto direct = [&] {
        bare.launch_empty(bare_array, batch);
        bare.finish();
    };
    const auto [seconds, bare_seconds] = time_in_turns({through_yoke, [] {}}, {direct, [] {}}, 41);
    return {{"an empty kernel, two arguments", Measurement::Unit::microseconds, seconds * 1e6 / batch,
             bare.name() + " launch", bare_seconds * 1e6 / batch, bench.target_on_any_backend(1 / 1.08)}};
}

}  // namespace yoke::tool
