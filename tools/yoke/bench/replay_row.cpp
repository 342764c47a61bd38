// The row that times a recording against the launches that it replaces.
#include "bench/rows.hpp"
#include "data.hpp"

namespace yoke::tool {
namespace {

constexpr int kernels = 100;
constexpr int items = 32;

Recording record_launches(const CommandQueue& queue, const Kernel& kernel, const Array& array) {
    return {queue, [&] {
                for (int i = 0; i < kernels; ++i) queue.launch(kernel, {{items}, {items}}, array, i);
            }};
}

/// The steps do not commute, so a launch that is lost, repeated or out of order shows.
void check_replay(const CommandQueue& queue, const Kernel& step) {
    const HostArray<std::uint32_t> start{random_array(dtype<std::uint32_t>, {items})};
    const auto array = DeviceArray<std::uint32_t>::copy_of(queue, start);
    record_launches(queue, step, array).replay(queue);
    std::vector<std::uint32_t> expected = start.to_vector();
    for (std::uint32_t& value : expected) {
        for (std::uint32_t i = 0; i < kernels; ++i) value = value * 3 + i;
    }
    require_right(array.get(queue).to_vector() == expected, "a replay");
}

}  // namespace

Measurements rows::replay(Bench& bench) {
    constexpr int batch = 10;
    const CommandQueue& queue = bench.queue();
    const Program program = bench.context().compile(R"(
        KERNEL void empty(GLOBAL float* array, int value) {}
        KERNEL void advance(GLOBAL uint* array, int value) {
            array[get_global_id(0)] = array[get_global_id(0)] * 3 + value;
        })");
    check_replay(queue, program.kernel("advance"));

    // Both sides time the same kernel, in batches of the size that the launch row uses.
    const DeviceArray<float> array{bench.context(), {items}};
    const Recording recording = record_launches(queue, program.kernel("empty"), array);
    BareDriver& bare = bench.own_driver();
    const BareMemory bare_array = bare.allocate(array.bytes());
    const auto through_yoke = [&] {
        for (int i = 0; i < batch; ++i) recording.replay(queue);
        queue.finish();
    };
    const auto direct = [&] {
        bare.launch_empty(bare_array, batch * kernels);
        bare.finish();
    };
    const auto [seconds, bare_seconds] = time_in_turns({through_yoke, [] {}}, {direct, [] {}}, 41);
    return {{"100 empty kernels, two arguments", Measurement::Unit::microseconds, seconds * 1e6 / batch,
             "100 " + bare.name() + " launches", bare_seconds * 1e6 / batch,
             bench.target_on_any_backend(bench.device().capabilities.native_language == Language::cuda ? 4 : 1)}};
}

}  // namespace yoke::tool
