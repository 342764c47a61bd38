#include "solver.hpp"

#include "embedded/boundary_kernel.hpp"
#include "embedded/clock_kernel.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace water {
namespace {

constexpr std::int64_t ticks_in_run = std::int64_t{1} << 50;
constexpr std::int64_t max_steps = 100'000'000;
constexpr std::int64_t steps_between_waits = 256;

int code(Border border) {
    return static_cast<int>(border);
}

yoke::Kernel compile_fill_ghosts(const yoke::Context& context) {
    const yoke::CompileOptions options{.name = "boundary.kernel",
                                       .defines = {{"WALL", code(Border::wall)}, {"WRAP", code(Border::wrap)}}};
    return context.compile(yoke::embedded::boundary_kernel, options).kernel("fill_ghosts");
}

}  // namespace

void require_room(const yoke::DeviceInfo& device, const yoke::Shape& shape) {
    const yoke::Shape padded = Water::padded(shape).padded_shape;
    const std::size_t bytes = 6 * sizeof(float) * static_cast<std::size_t>(padded[0] * padded[1]);
    if (bytes <= device.total_memory) return;
    throw std::invalid_argument{fmt::format("{} x {} cells need {} MiB, and {} has {} MiB", shape[0], shape[1],
                                            bytes >> 20U, device.name, device.total_memory >> 20U)};
}

Solver::Solver(Ranks& ranks, const yoke::CommandQueue& queue, const Basin& basin, const Tile& tile,
               const yoke::Config& config)
    : ranks_{ranks},
      queue_{queue},
      cell_size_{basin.cell_size},
      tile_{tile},
      advance_{queue.context(), config},
      fill_ghosts_{compile_fill_ghosts(queue.context())},
      choose_step_{
          queue.context().compile(yoke::embedded::clock_kernel, {.name = "clock.kernel"}).kernel("choose_step")},
      water_{Water{queue, tile.shape}, Water{queue, tile.shape}},
      pace_{queue},
      clock_{queue.context(), {3}} {}

void Solver::connect() {
    exchanges_ = {ranks_.connect(water_[0]), ranks_.connect(water_[1])};
}

void Solver::start(const yoke::HostArray<float>& depth, double seconds) {
    water().h.interior().set(queue_, depth);
    clock_.set(queue_, std::array<std::int64_t, 3>{ticks_in_run, 0, 0});
    tick_over_cell_size_ = static_cast<float>(seconds / double{ticks_in_run} / cell_size_);
    // A step of no length fills the ghost cells and finds the wave speed.
    advance();
}

void Solver::step() {
    ranks_.share_maximum(queue_, pace_.fastest);
    queue_.launch(choose_step_, {{1}, {1}}, clock_, pace_.ratio, pace_.fastest, tick_over_cell_size_);
    advance();
}

void Solver::steps(std::int64_t count) {
    // Several ranks wait for each other in every step, which cannot be recorded.
    for (; ranks_.count() == 1 && count >= steps_in_recording; count -= steps_in_recording) {
        std::optional<yoke::Recording>& recording = recorded_steps_[now_];
        if (!recording) {
            recording.emplace(queue_, [&] {
                for (std::int64_t i = 0; i < steps_in_recording; ++i) step();
            });
        }
        recording->replay(queue_);
    }
    for (; count > 0; --count) step();
}

std::int64_t Solver::run() {
    // Every rank's clock reads the same, so all take the same turns here.
    for (std::int64_t batch = 1;;) {
        steps(batch);
        std::array<std::int64_t, 3> clock{};
        clock_.get(queue_, clock);
        const auto [ticks_left, last_step, taken] = clock;
        if (ticks_left == 0) return taken;
        if (last_step == 0 || ticks_left / last_step > max_steps) {
            throw SharedFailure{fmt::format(
                "the run would take more than {} steps: the time is too long for waves this fast in cells this small",
                max_steps)};
        }
        batch = std::clamp<std::int64_t>(ticks_left / last_step, 1, steps_between_waits);
    }
}

void Solver::advance() {
    const Water& from = water_[now_];
    now_ = 1 - now_;
    const Water& to = water_[now_];
    const std::int64_t rows = tile_.shape[0];
    const std::int64_t columns = tile_.shape[1];
    const auto advance_patch = [&](const Patch& patch) { advance_(queue_, from, to, patch, pace_); };

    if (ranks_.count() == 1) {
        advance_patch({0, rows, 0, columns});
        fill_ghosts(to);
        return;
    }
    // The edges go first, so that they can travel while the device works on the rest.
    advance_patch({0, 1, 0, columns});
    advance_patch({rows - 1, rows, 0, columns});
    advance_patch({1, rows - 1, 0, 1});
    advance_patch({1, rows - 1, columns - 1, columns});
    fill_ghosts(to);
    exchanges_[now_](queue_, [&] { advance_patch({1, rows - 1, 1, columns - 1}); });
}

void Solver::fill_ghosts(const Water& water) const {
    const auto rows = static_cast<int>(tile_.shape[0]);
    const auto columns = static_cast<int>(tile_.shape[1]);
    const auto [top, bottom, left, right] = tile_.borders;
    queue_.launch(fill_ghosts_, yoke::cover({std::max(rows, columns), 4}, {64}), water.h.whole(), water.hu.whole(),
                  water.hv.whole(), water.h.pitch(), rows, columns, code(top), code(bottom), code(left), code(right));
}

}  // namespace water
