// The 2-D shallow-water equations on one device or many. See README.md.
#include "bench.hpp"
#include "options.hpp"
#include "output.hpp"
#include "solver.hpp"
#include "tuning.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cstdio>

namespace water {
namespace {

/// What a run needs before it can allocate.
struct Setting {
    std::optional<yoke::HostArray<float>> loaded_depth;
    Basin basin;
    Tile tile;
    std::optional<yoke::Context> context;
};

/// Whatever can fail on one rank alone is done `together`, so that no other is left waiting for it.
Setting prepare(Ranks& ranks, const Options& options) {
    Setting setting;
    ranks.together([&] {
        if (options.bench && ranks.count() > 1) throw std::invalid_argument{"--bench times one rank on its own"};
        if (options.depth_file) setting.loaded_depth = load_depth(*options.depth_file);
        if (ranks.rank() == 0 && !options.bench) require_writable(options.output);
    });
    const yoke::Shape shape = setting.loaded_depth ? setting.loaded_depth->shape() : options.size;
    setting.basin = {shape, options.length / static_cast<double>(shape[1]), options.periodic};
    setting.tile = ranks.divide(setting.basin);
    ranks.together([&] {
        const yoke::Device device = ranks.device();
        require_room(device.info(), setting.tile.shape);
        setting.context.emplace(device);
    });
    if (ranks.rank() == 0) {
        const yoke::DeviceInfo& device = setting.context->device().info();
        fmt::print("{} x {} cells on {} rank(s), the first with {} ({})\n", shape[0], shape[1], ranks.count(),
                   device.name, device.backend);
        std::fflush(stdout);
    }
    return setting;
}

/// The ranks take turns, because some may share a card.
yoke::Config tune_in_turn(const Ranks& ranks, const yoke::CommandQueue& queue, const Tile& tile) {
    yoke::Config config;
    for (int turn = 0; turn < ranks.count(); ++turn) {
        ranks.together([&] {
            if (ranks.rank() == turn) config = tuned_config(queue, tile.shape);
        });
    }
    return config;
}

void simulate(Ranks& ranks, const Options& options, const Setting& setting) {
    const Tile& tile = setting.tile;
    const yoke::CommandQueue queue{*setting.context};
    const yoke::Config config = options.tune ? tune_in_turn(ranks, queue, tile) : Advance::default_config();
    std::optional<Solver> solver;
    ranks.together([&] { solver.emplace(ranks, queue, setting.basin, tile, config); });
    ranks.together([&] { solver->connect(); });
    solver->start(
        setting.loaded_depth ? tile.of(*setting.loaded_depth) : make_depth(options.scenario, setting.basin.shape, tile),
        options.seconds);

    const auto began = std::chrono::steady_clock::now();
    const std::int64_t steps = solver->run();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - began;

    const yoke::HostArray<float> h = ranks.gather(solver->water().h.interior().get(queue));
    const yoke::HostArray<float> hu = ranks.gather(solver->water().hu.interior().get(queue));
    const yoke::HostArray<float> hv = ranks.gather(solver->water().hv.interior().get(queue));
    ranks.together([&] {
        if (ranks.rank() != 0) return;
        write_output(options.output, h, hu, hv);
        const double volume = total(h) * setting.basin.cell_size * setting.basin.cell_size;
        fmt::print("{:g} s in {} steps, which took {:.3f} s; the volume is {:.7g} m^3; wrote {}\n", options.seconds,
                   steps, elapsed.count(), volume, options.output);
    });
}

void run(Ranks& ranks, int argc, const char* const* argv) {
    Options options;
    ranks.together([&] { options = parse_options(argc, argv); });
    if (options.help) {
        if (ranks.rank() == 0) fmt::print("{}", *options.help);
        return;
    }
    const Setting setting = prepare(ranks, options);
    if (options.bench) return bench(ranks, *setting.context, setting.basin, setting.tile, options.tune);
    simulate(ranks, options, setting);
}

void complain(const std::exception& error) {
    fmt::print(stderr, "shallow_water: {}\n", error.what());
}

}  // namespace
}  // namespace water

int main(int argc, char** argv) {
    std::unique_ptr<water::Ranks> ranks;
    try {
        ranks = water::join_ranks();
        water::run(*ranks, argc, argv);
        return 0;
    } catch (const water::SharedFailure& failure) {
        if (ranks->rank() == 0) water::complain(failure);
    } catch (const std::exception& error) {
        water::complain(error);
        if (ranks) ranks->abandon();
    }
    return 1;
}
