// The rows that time recordings, against plain launches and against the driver's own graphs.
#include "bench/rows.hpp"
#include "data.hpp"

#include <fmt/core.h>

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

bool is_cuda(const Bench& bench) {
    return bench.device().capabilities.native_language == Language::cuda;
}

/// Statements that take turns among some arrays. With `in_ring`, each replay is on the next of four sets of those.
Measurement replay_statements(Bench& bench, int arrays, std::int64_t length, bool in_ring = false) {
    const CommandQueue& queue = bench.queue();
    const HostArray<float> start{random_array(dtype<float>, {arrays, length})};
    std::vector<DeviceArray<float>> ring;
    for (int i = 0; i != (in_ring ? 4 : 1); ++i) ring.push_back(DeviceArray<float>::copy_of(queue, start));
    const auto work = [&] {
        for (int i = 0; i != kernels; ++i) {
            const Array row = ring.front().view(i % arrays);
            on(queue, row) = static_cast<float>(i) - row;
        }
    };
    const Recording recording{queue, work};
    std::size_t turn = 0;
    const auto replay = [&] {
        if (!in_ring) return recording.replay(queue);
        recording.replay(queue, {{ring.front(), ring[turn++ % ring.size()]}});
    };

    // The steps do not commute, and each rounds once, as the host's do.
    constexpr std::size_t rounds = 3;
    for (std::size_t i = 0; i != rounds * ring.size(); ++i) replay();
    std::vector<float> expected = start.to_vector();
    for (std::size_t i = 0; i != rounds * kernels; ++i) {
        const int step = static_cast<int>(i) % kernels;
        for (float& value : std::span{expected.begin() + step % arrays * length, static_cast<std::size_t>(length)})
            value = static_cast<float>(step) - value;
    }
    require_right(ring.back().get(queue).to_vector() == expected, "a replay");

    const std::function<void()> graph = bench.own_driver().capture(native_handle(queue), work);
    const auto [seconds, baseline] = time_in_turns(bench.on_yoke(replay), bench.on_yoke(graph ? graph : work), 21);
    return {fmt::format("100 statements on {} x {} floats{}", arrays, length, in_ring ? ", in a ring" : ""),
            Measurement::Unit::microseconds, seconds * 1e6, graph ? "captured graph" : "the statements",
            baseline * 1e6};
}

Measurement with_target(const Bench& bench, Measurement measurement, double on_cuda) {
    measurement.target = bench.target_on_any_backend(is_cuda(bench) ? on_cuda : 1);
    return measurement;
}

}  // namespace

Measurements rows::replay_chain(Bench& bench) {
    return {with_target(bench, replay_statements(bench, 1, 65536), 1.3)};
}

Measurements rows::replay_branches(Bench& bench) {
    return {with_target(bench, replay_statements(bench, 10, 65536), 3.5)};
}

/// On both sides of the size up to which kernels start early.
Measurements rows::replay_shapes(Bench& bench) {
    Measurements results;
    for (const std::size_t length : {4096U, 131072U, 262144U, 524288U}) {
        for (const int arrays : {1, 10})
            results.push_back(replay_statements(bench, arrays, static_cast<std::int64_t>(bench.scaled(length))));
    }
    results.push_back(replay_statements(bench, 1, 65536, true));
    return results;
}

/// In proportion, the ratio is 1.
Measurements rows::record(Bench& bench) {
    const CommandQueue& queue = bench.queue();
    const std::size_t commands = bench.scaled(100'000);
    const DeviceArray<float> rows{bench.context(), {1000, 32}};
    const auto record = [&](std::size_t count) {
        const Recording recording{queue, [&] {
                                      for (std::size_t i = 0; i != count; ++i)
                                          on(queue, rows.view(i % 1000)) += rows.view((i * 7 + 1) % 1000);
                                  }};
    };
    const auto [seconds, baseline] = time_in_turns(bench.on_yoke([&] { record(commands); }), bench.on_yoke([&] {
        for (int i = 0; i != 10; ++i) record(commands / 10);
    }),
                                                   3);
    return {{fmt::format("recording {} statements", commands), Measurement::Unit::microseconds, seconds * 1e6,
             "ten recordings of a tenth", baseline * 1e6}};
}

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
             bench.target_on_any_backend(is_cuda(bench) ? 4 : 1)}};
}

}  // namespace yoke::tool
