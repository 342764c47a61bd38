// The configurations that are worth trying for each class of reductions, and which of them is the default.
#include "array/traversal/fold_kernel.hpp"
#include "base/rounding.hpp"
#include "runtime/program/own_kernels.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

/// What a configuration aims for, before it is fitted to the sizes of a class.
struct Aim {
    std::int64_t group;
    std::int64_t bytes;  ///< That a work-item has in flight.
    std::int64_t reach;  ///< Along: the rounds that a work-item should have. Across: the work-items side by side.
    std::int64_t waves;
};

constexpr std::int64_t most_items = 16;
constexpr std::int64_t largest_team = 1024;

/// Places and variances take so much work to combine that a team is better small.
bool has_heavy_state(const FoldClass& sizes) {
    return sizes.state_bytes > (sizes.along ? 8 : sizes.loaded_bytes);
}

FoldConfig fit_along(const FoldClass& sizes, const Aim& aim) {
    const std::int64_t items =
        std::clamp<std::int64_t>(aim.bytes / sizes.loaded_bytes, 1, std::min(most_items, sizes.steps));
    // A smaller team would read parts of cache lines.
    const std::int64_t least_team = std::min<std::int64_t>(sizes.steps / items, 4);
    return {aim.group, std::min(std::max(sizes.steps / items / aim.reach, least_team), aim.group), items, sizes.layers,
            aim.waves};
}

/// The team grows until it holds a whole row, if it can.
FoldConfig fit_along_staged(const FoldClass& sizes, const Aim& aim, std::int64_t largest_group) {
    const std::int64_t most = std::clamp<std::int64_t>(aim.bytes / sizes.loaded_bytes, 1, 2 * most_items);
    const std::int64_t team = std::min({power_of_two_above(divide_up(sizes.steps, most)), largest_group, largest_team});
    return {std::max(team, aim.group), team, std::min(divide_up(sizes.steps, team), most)};
}

FoldConfig fit_across(const FoldClass& sizes, const Aim& aim) {
    const std::int64_t loads = std::clamp<std::int64_t>(aim.bytes / sizes.loaded_bytes, 1, most_items);
    const std::int64_t items = std::min(loads, sizes.steps);
    // Short runs have no steps to share out, so the work-group spreads over more of them.
    const std::int64_t team = std::min(aim.group / std::min({aim.reach, sizes.outputs, aim.group}),
                                       power_of_two_above(divide_up(sizes.steps, items)));
    const std::int64_t most_columns = std::max<std::int64_t>(std::min(loads, most_items / 2) / items, 1);
    const std::int64_t columns =
        sizes.outputs < 256 ? 1 : std::clamp<std::int64_t>(64 / sizes.state_bytes, 1, most_columns);
    return {aim.group, team, items, sizes.layers > 1 ? sizes.layers : columns, aim.waves};
}

std::vector<Aim> aims_along(const FoldClass& sizes) {
    std::vector<Aim> aims{{256, sizes.steps <= 32 ? 32 : 64, 1, 1}};
    if (sizes.steps <= 2048 && has_heavy_state(sizes)) aims = {{128, 64, 4, 1}};
    if (sizes.steps <= 256 && has_heavy_state(sizes)) aims = {{256, 32, 4, 1}};
    if (sizes.segmented) aims = {{512, 128, 1, 16}};
    for (const int group : {128, 256, 512}) {
        for (const int bytes : {32, 64, 128}) {
            for (const int more : {1, 4}) aims.push_back({group, bytes, more, 64 / more});
        }
    }
    return aims;
}

std::vector<Aim> aims_along_staged(const FoldClass& sizes) {
    std::vector<Aim> aims;
    for (const int bytes : {sizes.steps * sizes.loaded_bytes > 16384 ? 128 : 64, 32, 64, 128, 256}) {
        for (const int group : {128, 256}) aims.push_back({group, bytes, 1, 1});
    }
    return aims;
}

std::vector<Aim> aims_across(const FoldClass& sizes) {
    std::vector<Aim> aims{{has_heavy_state(sizes) ? 256 : 512, 128, sizes.loaded_bytes >= 16 ? 16 : 32, 1}};
    if (sizes.staged) aims = {{256, sizes.steps > 64 ? 128 : 64, 32, 1}};
    // Six work-groups for each compute unit are whole waves, whether the compiler fits two at a time or three.
    if (sizes.segmented) aims = {has_heavy_state(sizes) ? Aim{128, 128, 32, 4} : Aim{512, 128, 32, 6}};
    // With few outputs, one team adds up all the segments while the device waits, so it is large and they are few.
    if (sizes.segmented && sizes.outputs < 256 && has_heavy_state(sizes)) aims = {{512, 128, 32, 1}};
    if (sizes.layers > 1) aims = {{128, 128, 128, 16}};
    for (const int group : {128, 256, 512}) {
        for (const int bytes : {64, 128}) {
            for (const int width : {16, 32, 128}) {
                for (const int waves : {1, 4, 16}) aims.push_back({group, bytes, width, waves});
            }
        }
    }
    return aims;
}

std::vector<FoldConfig> configs_for_cpu(const FoldClass& sizes) {
    constexpr std::int64_t waves = 8;
    // Where there is little to add, it takes several outputs to pay for a work-group.
    const std::int64_t group = sizes.steps < (sizes.along ? 256 : 32) ? 16 : 1;
    const bool in_runs = !sizes.along && !sizes.staged && sizes.layers == 1 && sizes.outputs > 2;
    const std::int64_t columns = sizes.layers > 1                      ? sizes.layers
                                 : sizes.along || in_runs || group > 1 ? 1
                                                                       : std::min<std::int64_t>(sizes.outputs, 4);
    const std::int64_t run = in_runs ? std::min<std::int64_t>(4 * sizes.outputs, 1024) : 0;
    const std::int64_t items = !in_runs ? 4 : has_heavy_state(sizes) ? 16 : 8;
    return {{group, 1, std::min(sizes.steps, items), columns, waves, run},
            {group, 1, std::min(sizes.steps, items / 2), columns, waves, run}};
}

}  // namespace

std::vector<FoldConfig> FoldClass::configs(const DeviceInfo& device, std::int64_t largest_group) const {
    std::vector<FoldConfig> found;
    std::vector<Aim> aims = !along ? aims_across(*this) : staged ? aims_along_staged(*this) : aims_along(*this);
    if (prefers_long_loops(device)) {
        found = configs_for_cpu(*this);
        // Some CPU drivers vectorise across work-items well enough for a GPU's way to win.
        aims = {{16, 64, along ? 1 : 4, 8}};
    }
    for (Aim& aim : aims) {
        aim.group = std::min(aim.group, largest_group);
        if (has_few_registers(device)) aim.bytes /= 2;
        const std::int64_t most = prefers_long_loops(device) ? aim.group : largest_group;
        found.push_back(!along   ? fit_across(*this, aim)
                        : staged ? fit_along_staged(*this, aim, most)
                                 : fit_along(*this, aim));
    }
    for (FoldConfig& config : found) {
        config.group = std::min(config.group, largest_group);
        if (!segmented) config.waves = 1;
    }
    return found;
}

}  // namespace yoke::detail
