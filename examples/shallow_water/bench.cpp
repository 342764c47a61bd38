#include "bench.hpp"

#include "scenario.hpp"
#include "solver.hpp"
#include "tuning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace water {
namespace {

constexpr double bytes_per_cell = 3 * 2 * sizeof(float);

// On more, the launches are too small a part of a step to show.
constexpr std::int64_t most_cells_for_replay = 1 << 20;

/// The median time of one call in a batch, on the device's clock and with the gaps between commands.
double time_of(const yoke::CommandQueue& queue, const std::function<void()>& enqueue) {
    const int batch = queue.context().device().info().kind == yoke::DeviceKind::cpu ? 1 : 20;
    enqueue();
    std::array<double, 9> samples{};
    for (double& seconds : samples) {
        const yoke::Event start = queue.marker();
        for (int i = 0; i < batch; ++i) enqueue();
        seconds = queue.marker().seconds_since(start) / batch;
    }
    std::ranges::sort(samples);
    return samples[samples.size() / 2];
}

/// Bytes read and written in a second.
double copy_rate(const yoke::CommandQueue& queue) {
    const yoke::DeviceInfo& device = queue.context().device().info();
    const std::size_t bytes = std::min({std::size_t{1} << 30U, device.limits.allocation, device.total_memory / 4});
    const yoke::Shape shape{bytes >> 20U, (1 << 20) / sizeof(float)};
    const yoke::DeviceArray<float> from{queue.context(), shape};
    const yoke::DeviceArray<float> to{queue.context(), shape};
    from.set(queue, make_depth(Scenario::choppy, shape, {{0, 0}, shape}));
    const double rate = 2 * static_cast<double>(from.bytes()) / time_of(queue, [&] { queue.copy(from, to); });
    fmt::print("copy of {} MiB: {:.0f} GB/s\n", shape[0], rate / 1e9);
    return rate;
}

/// A time counts only if the steps moved the water, and lost none.
void check_result(const yoke::HostArray<float>& before, const yoke::HostArray<float>& after) {
    const double drift = std::abs(total(after) / total(before) - 1);
    if (!(drift < 1e-5)) throw std::runtime_error{fmt::format("the steps changed the mass by {:.2g} of itself", drift)};
    if (before.size() > 1 && std::equal(before.data(), before.data() + before.size(), after.data())) {
        throw std::runtime_error{"the steps did not move the water"};
    }
}

void report_replay(const yoke::CommandQueue& queue, Solver& solver) {
    constexpr int steps = Solver::steps_in_recording;
    const double launched = time_of(queue, [&] {
        for (int i = 0; i < steps; ++i) solver.step();
    });
    const double replayed = time_of(queue, [&] { solver.steps(steps); });
    fmt::print("{} steps: {:.0f} us by launches, {:.0f} us by a replay\n", steps, launched * 1e6, replayed * 1e6);
}

}  // namespace

void bench(Ranks& ranks, const yoke::Context& context, const Basin& basin, const Tile& tile, bool tune) {
    const yoke::CommandQueue queue{context, {.profiling = true}};
    const yoke::HostArray<float> depth = make_depth(Scenario::choppy, basin.shape, tile);
    const double copy = copy_rate(queue);
    context.trim();

    const auto report = [&](std::string_view name, const yoke::Config& config) {
        Solver solver{ranks, queue, basin, tile, config};
        // Time for far more steps than are taken.
        solver.start(depth, 1e4 * basin.cell_size);
        const double seconds = time_of(queue, [&] { solver.step(); });
        check_result(depth, solver.water().h.interior().get(queue));
        const double rate = bytes_per_cell * static_cast<double>(depth.size()) / seconds;
        fmt::print("{} step ({}): {:.1f} us, {:.0f} GB/s, {:.1f}% of copy\n", name, config.to_string(), seconds * 1e6,
                   rate / 1e9, 100 * rate / copy);
        if (depth.size() <= most_cells_for_replay) report_replay(queue, solver);
        std::fflush(stdout);
    };
    report("default", Advance::default_config());
    if (tune) report("tuned", tuned_config(queue, tile.shape));
}

}  // namespace water
