// The host's side of reduce_across.kernel.
#include "array/traversal/types.hpp"
#include "base/rounding.hpp"
#include "embedded/fold_kernel.hpp"
#include "embedded/reduce_across_kernel.hpp"
#include "reduce/runs.hpp"

#include <algorithm>
#include <cstdlib>

namespace yoke::kernels {
namespace {

// Shorter ones would leave the next pass nearly as much to add.
constexpr std::int64_t shortest_segment = 64;

class AcrossCall final : public BuiltinCall {
public:
    AcrossCall(const Context& context, Runs runs, Fold fold, Array dest)
        : BuiltinCall{context, "yoke.reduce_across", text()},
          runs_{std::move(runs)},
          fold_{std::move(fold)},
          dest_{std::move(dest)} {
        const auto element = static_cast<std::int64_t>(fold_.element.size);
        if (runs_.across.stride == 1) {
            // Each run of a word takes a register.
            const std::int64_t widest =
                std::clamp<std::int64_t>(static_cast<std::int64_t>(runs_.buffer.alignment()) / element, 1, 8);
            const std::int64_t bits = runs_.offset | runs_.across.extent | runs_.along.stride | widest;
            pack_ = bits & -bits;
        }
        words_ = std::min<std::int64_t>(power_of_two_above(runs_.across.extent / pack_), 256);
        steps_ = std::min<std::int64_t>(power_of_two_above(runs_.along.extent), 1024);
        // Long runs that lie apart are read a sector of each at a time.
        if (steps_ > 32 && std::abs(runs_.across.stride) > std::abs(runs_.along.stride))
            words_ = std::min<std::int64_t>(words_, 4);
    }

private:
    static std::string_view text() { return source<embedded::fold_kernel, embedded::reduce_across_kernel>(); }

    [[nodiscard]] Config key() const override {
        return {{"element", fold_.element.size}, {"pack", pack_}, {"words", words_}, {"steps", steps_}};
    }

    [[nodiscard]] std::string specialisation() const override {
        return fold_.signature().append(runs_.weights ? " weighted" : "");
    }

    /// ROUNDS is how often a work-item loads its ITEMS steps, at most, before the runs are cut into segments.
    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        std::vector<Config> found;
        const std::int64_t word = pack_ * static_cast<std::int64_t>(fold_.element.size);
        const auto add = [&](std::int64_t group, std::int64_t width, std::int64_t bytes, std::int64_t rounds) {
            group = std::min(group, largest_group);
            const std::int64_t loads = std::clamp<std::int64_t>(bytes / word, 1, 16);
            const std::int64_t items = std::min(loads, steps_);
            // Short runs have no steps to share out, so the work-group spreads over more of them.
            const std::int64_t height = std::min(group / std::min({width, words_, group}), steps_ / items);
            add_new(found, {{"WIDTH", group / height},
                            {"HEIGHT", height},
                            {"COLUMNS", words_ < 256 ? 1 : loads / items},
                            {"ITEMS", items},
                            {"ROUNDS", rounds}});
        };
        if (on_cpu()) {
            for (const std::int64_t columns : {16, 4}) {
                add_new(found, {{"WIDTH", std::min<std::int64_t>(steps_ <= 32 ? 16 : 1, largest_group)},
                                {"HEIGHT", 1},
                                {"COLUMNS", std::min(steps_ <= 32 ? 1 : columns, words_)},
                                {"ITEMS", 1},
                                {"ROUNDS", 256}});
            }
            // Some CPU drivers vectorise across work-items well enough for a GPU's way to win.
            add(16, 4, 32, 8);
            return found;
        }
        add(512, word >= 16 ? 16 : 32, 128, 64);
        for (const int group : {256, 512, 1024}) {
            for (const int width : {16, 32, 64}) {
                for (const int bytes : {64, 128}) {
                    for (const int rounds : {4, 16, 64}) add(group, width, bytes, rounds);
                }
            }
        }
        return found;
    }

    [[nodiscard]] Kernel build(const Config& config) const override {
        Defines defines = fold_.defines();
        defines.insert({{"PACK", pack_},
                        {"WORD", detail::word_type(static_cast<std::size_t>(pack_) * fold_.element.size)},
                        {"WEIGHTED", runs_.weights.has_value()}});
        return compile("reduce_across", text(), config, config.get<std::int64_t>("WIDTH") * config.get<int>("HEIGHT"),
                       std::move(defines));
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        const auto get = [&](std::string_view name) { return config.get<std::int64_t>(name); };
        const std::int64_t round = get("HEIGHT") * get("ITEMS");
        const std::int64_t blocks = divide_up(runs_.count(), get("WIDTH") * get("COLUMNS") * pack_);
        // Nearly two work-groups for each compute unit need no second pass. If there is one, more hide more latency.
        const std::int64_t units = device().compute_units;
        const std::int64_t wanted = blocks >= units * 15 / 8 ? 1 : divide_up(8 * units, blocks);
        const std::int64_t share = std::min(divide_up(runs_.along.extent, wanted), round * get("ROUNDS"));
        const std::int64_t longest = std::max({share, round, shortest_segment});
        const Segments segments{runs_.along.extent, longest, round};
        const std::optional<Array>& weights = runs_.weights;
        const std::nullptr_t absent = nullptr;
        const auto launch = [&](const Array& totals, std::int64_t stride) {
            queue.launch(kernel, line_of(blocks * segments.count, get("WIDTH") * get("HEIGHT")), runs_.buffer,
                         runs_.offset, runs_.count(), runs_.across.stride, runs_.along.extent, runs_.along.stride,
                         weights ? Argument{weights->buffer()} : Argument{absent}, weights ? weights->offset() : 0,
                         weights ? weights->strides()[0] : 0, static_cast<std::uint32_t>(blocks),
                         static_cast<std::uint32_t>(segments.span), totals.buffer(), totals.offset(), stride);
        };
        if (segments.count == 1) return launch(dest_, dest_.strides()[0]);
        const Array partial{context(), fold_.total, {segments.count, runs_.count()}};
        launch(partial, 1);
        totals_call(context(), Runs::rows_of(partial.permute({1, 0})), fold_.of_totals(), dest_)->run(queue);
    }

    Runs runs_;
    Fold fold_;
    Array dest_;
    std::int64_t pack_ = 1;
    std::int64_t words_ = 0;  // Across the runs, as a power of two.
    std::int64_t steps_ = 0;  // Along them, likewise.
};

}  // namespace

std::shared_ptr<const BuiltinCall> across_call(const Context& context, const Runs& runs, const Fold& fold,
                                               const Array& dest) {
    return std::make_shared<AcrossCall>(context, runs, fold, dest);
}

}  // namespace yoke::kernels
