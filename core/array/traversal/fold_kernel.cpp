#include "array/traversal/fold_kernel.hpp"

#include "base/fail.hpp"
#include "base/rounding.hpp"
#include "embedded/fold_kernel.hpp"
#include "embedded/walk_kernel.hpp"
#include "runtime/program/own_kernels.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

// Past these, the outputs of a work-group take so long that a few of them left over would keep the device waiting.
constexpr std::int64_t most_unsegmented_steps_along = 8192;
constexpr std::int64_t most_unsegmented_steps_across = 1024;
constexpr std::int64_t most_segmented_outputs_along = 2048;

// What the registers of one work-group can hold.
constexpr std::int64_t most_bytes_on_chip = 131072;
constexpr std::int64_t least_staged_width = 8;

// A CPU pays for each work-group about as much as for this many rounds.
constexpr std::int64_t least_rounds_on_cpu = 256;

constexpr std::size_t words_in_shares = 13;

std::int64_t capped_power_of_two(std::int64_t value, std::int64_t cap) {
    return power_of_two_above(std::min(value, cap));
}

/// Steps that are held cost registers and work even if they do not exist, so their classes are this fine.
std::int64_t grain_of(std::int64_t steps) {
    return std::max<std::int64_t>(power_of_two_above(steps) / 8, 1);
}

}  // namespace

std::string_view FoldKernel::skeleton() {
    static const auto* const text = new std::string{std::string{embedded::walk_kernel}.append(embedded::fold_kernel)};
    return *text;
}

FoldClass FoldKernel::shape_class() const noexcept {
    const bool along = traversal_.is_along();
    const bool staged = traversal_.shape().staged;
    const std::int64_t outputs = traversal_.outputs() * traversal_.layers();
    const bool segmented =
        along ? traversal_.steps() > most_unsegmented_steps_along && outputs <= most_segmented_outputs_along
              : traversal_.steps() > most_unsegmented_steps_across && outputs <= most_gatherings;
    return {.along = along,
            .staged = staged,
            .segmented = segmented && !staged,
            .steps = staged ? round_up(traversal_.steps(), grain_of(traversal_.steps()))
                            : capped_power_of_two(traversal_.steps(), along ? 32768 : 1024),
            .outputs = along ? 1 : capped_power_of_two(traversal_.outputs(), 256),
            .layers = capped_power_of_two(traversal_.layers(), 4),
            .loaded_bytes = power_of_two_above(traversal_.loaded_bytes()),
            .state_bytes = power_of_two_above(traversal_.shape().state_bytes * (along ? 1 : traversal_.pack()))};
}

bool FoldKernel::fits_on_chip() const noexcept {
    const std::int64_t width = traversal_.is_along() ? 1 : least_staged_width * word_bytes / traversal_.loaded_bytes();
    return traversal_.steps() <= most_bytes_on_chip / traversal_.loaded_bytes() / std::max<std::int64_t>(width, 1);
}

std::string FoldKernel::variant() const {
    return variant_of(traversal_.courses(),
                      {to_int64(traversal_.rank()), to_int64(traversal_.row_side_axes()), to_int64(traversal_.lead()),
                       traversal_.pack(), traversal_.is_ragged(), traversal_.is_huge(), traversal_.shape().spreads});
}

std::size_t FoldKernel::own_argument_bytes() const noexcept {
    return sizeof(std::int64_t) *
           (Itinerary::words_for(traversal_.rank(), traversal_.courses().size()) + words_in_shares + 2);
}

KernelSource FoldKernel::source(const FoldConfig& config, const TraversalBody& body) const {
    const FoldShape& shape = traversal_.shape();
    const FoldClass sizes = shape_class();
    const Packing packing{traversal_.rank(), traversal_.is_huge() ? 64 : 32, config.group,
                          config.run != 0 ? 0 : traversal_.pack(), config.items * config.columns};
    KernelSource source = traversal_source(body, traversal_.courses(), shape.walked, packing, embedded::fold_kernel);
    Defines& defines = source.options.defines;
    std::string folds;
    for (std::size_t i = 0; i != body.terms.size(); ++i) {
        folds += fmt::format("F({}) ", i);
        defines.insert(
            {{fmt::format("STEPS{}", i), body.terms[i].steps}, {fmt::format("TERM{}", i), body.terms[i].value}});
    }
    defines.insert({{"FOLDS(F)", folds},
                    {"ALONG", sizes.along},
                    {"ROW_SIDE", traversal_.row_side_axes()},
                    {"LEAD", traversal_.lead()},
                    {"RAGGED", traversal_.is_ragged()},
                    {"LAYERED", sizes.layers > 1},
                    {"SEGMENTED", sizes.segmented},
                    {"STAGED", sizes.staged},
                    {"HELD", sizes.staged && config.team * config.items >= sizes.steps},
                    {"LEAST_STEPS", sizes.staged ? sizes.steps - grain_of(sizes.steps) + 1 : 0},
                    {"TEAM", config.team},
                    {"ITEMS", config.items},
                    {"COLUMNS", config.columns},
                    {"RUN", config.run}});
    if (!shape.spreads) defines.emplace("DEST_IS_LATE", 1);
    return source;
}

TraversalLaunch FoldKernel::launch(const FoldConfig& config, const DeviceInfo& device) const {
    const FoldClass sizes = shape_class();
    const FoldTraversal walk = config.run != 0 ? traversal_.in_runs(config.run) : traversal_;
    const std::int64_t width = config.group / config.team;
    const bool layered = sizes.layers > 1;
    const std::int64_t stacks = layered ? divide_up(walk.layers(), config.columns) : 1;
    const std::int64_t blocks = stacks * divide_up(walk.outputs(), width * (layered ? 1 : config.columns));

    const std::int64_t round = config.team * config.items;
    const std::int64_t rounds = std::max<std::int64_t>(divide_up(walk.steps(), round), 1);
    // The loops within a round may count towards a device's limit too.
    const std::int64_t most_rounds = device.limits.loop_rounds / (4 * config.items * config.columns * walk.pack());
    std::int64_t rounds_each = rounds;
    if (sizes.segmented) {
        // Rounding up would often leave a last wave that is nearly empty.
        const std::int64_t wanted = (config.waves * device.compute_units + blocks / 2) / blocks;
        rounds_each = divide_up(rounds, std::max<std::int64_t>(wanted, 1));
        rounds_each =
            std::min(std::max(rounds_each, prefers_long_loops(device) ? least_rounds_on_cpu : 1), most_rounds);
    } else if (rounds > most_rounds) {
        fail<Unsupported>("so long a reduction would need more than the {} rounds of loops that {} allows",
                          device.limits.loop_rounds, device.name);
    }
    const std::int64_t segments = divide_up(rounds, rounds_each);

    std::vector<std::int64_t> shares{walk.outputs(), rounds_each * round, segments, walk.rows() * walk.loose_in_row()};
    for (const std::int64_t divisor : {blocks, stacks, walk.loose_in_row()}) add_divisor(shares, divisor);
    // The states in a run may have padding.
    const std::int64_t stop_bytes = std::max(sizes.state_bytes, config.run * 2 * walk.shape().state_bytes);
    const std::int64_t partial_bytes = blocks * segments * width * config.columns * stop_bytes;
    return {walk.itinerary(), std::move(shares), Grid{{blocks * segments * config.group}, {config.group}},
            sizes.segmented ? static_cast<std::size_t>(partial_bytes) : 0};
}

}  // namespace yoke::detail
