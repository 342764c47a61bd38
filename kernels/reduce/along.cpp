// The host's side of reduce_along.kernel.
#include "array/traversal/types.hpp"
#include "base/rounding.hpp"
#include "embedded/fold_kernel.hpp"
#include "embedded/reduce_along_kernel.hpp"
#include "reduce/runs.hpp"

#include <algorithm>

namespace yoke::kernels {
namespace {

class AlongCall final : public BuiltinCall {
public:
    AlongCall(const Context& context, Runs runs, Fold fold, Array dest)
        : BuiltinCall{context, "yoke.reduce_along", text()},
          runs_{std::move(runs)},
          fold_{std::move(fold)},
          dest_{std::move(dest)} {
        if (runs_.along.stride == 1) {
            pack_ = static_cast<std::int64_t>(std::max<std::size_t>(runs_.buffer.alignment() / fold_.element.size, 1));
        }
        const auto stride = [](const RunAxis& axis) { return axis.extent > 1 ? axis.stride : 0; };
        aligned_ = (runs_.offset | runs_.along.extent | stride(runs_.across) | stride(runs_.planes)) % pack_ == 0;
        // A short run with ragged ends would be mostly ends.
        if (!aligned_ && runs_.along.extent < 8 * pack_) std::tie(pack_, aligned_) = std::pair{1, true};
        words_ = std::min(power_of_two_above(runs_.along.extent / pack_), many_words);
    }

private:
    static constexpr std::int64_t many_words = 16384;

    static std::string_view text() { return source<embedded::fold_kernel, embedded::reduce_along_kernel>(); }

    [[nodiscard]] Config key() const override {
        return {{"element", fold_.element.size}, {"pack", pack_}, {"words", words_}, {"aligned", aligned_}};
    }

    [[nodiscard]] std::string specialisation() const override { return fold_.signature(); }

    /// ROUNDS is how often a work-item loads its ITEMS words, at most, before the run is cut into segments.
    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        std::vector<Config> found;
        const auto add = [&](std::int64_t group, std::int64_t items, std::int64_t words_each, std::int64_t rounds) {
            group = std::min(group, largest_group);
            const std::int64_t team = std::clamp<std::int64_t>(words_ / words_each, 1, group);
            add_new(found, {{"GROUP", group}, {"TEAM", team}, {"ITEMS", items}, {"ROUNDS", rounds}});
        };
        if (on_cpu()) {
            for (const int items : {4, 2}) add(words_ < 256 ? 64 : 1, items, many_words, 1024);
            // Some CPU drivers vectorise across work-items well enough for a GPU's way to win.
            add(16, 4, 4, 8);
            return found;
        }
        add(words_ <= 32 ? 128 : 256, 4, 4, 8);
        for (const int group : {128, 256, 512}) {
            for (const int items : {2, 4, 8}) {
                for (const int rounds : {1, 4})
                    add(group, items, items * rounds, words_ < many_words ? 32 : 8 * rounds);
            }
        }
        return found;
    }

    [[nodiscard]] Kernel build(const Config& config) const override {
        Defines defines = fold_.defines();
        defines.insert({{"PACK", pack_},
                        {"WORD", detail::word_type(static_cast<std::size_t>(pack_) * fold_.element.size)},
                        {"ALIGNED", aligned_}});
        return compile("reduce_along", text(), config, config.get<int>("GROUP"), std::move(defines));
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        const auto group = config.get<std::int64_t>("GROUP");
        const auto team = config.get<std::int64_t>("TEAM");
        const std::int64_t round = team * config.get<std::int64_t>("ITEMS") * pack_;
        const Segments segments{runs_.along.extent, round * config.get<std::int64_t>("ROUNDS"), round};
        const std::int64_t teams = runs_.count() * segments.count;
        const auto launch = [&](const Array& totals, std::int64_t stride) {
            queue.launch(kernel, cover({teams * team}, {group}), runs_.buffer, runs_.offset, runs_.count(),
                         runs_.across.stride, runs_.across.extent, runs_.planes.stride, runs_.along.extent,
                         runs_.along.stride, static_cast<std::uint32_t>(segments.count),
                         static_cast<std::uint32_t>(segments.span), totals.buffer(), totals.offset(), stride);
        };
        if (segments.count == 1) return launch(dest_, dest_.strides()[0]);
        const Array partial{context(), fold_.total, {runs_.count(), segments.count}};
        launch(partial, 1);
        totals_call(context(), Runs::rows_of(partial), fold_.of_totals(), dest_)->run(queue);
    }

    Runs runs_;
    Fold fold_;
    Array dest_;
    std::int64_t pack_ = 1;
    bool aligned_ = true;
    std::int64_t words_ = 0;  // In a run, as a power of two.
};

}  // namespace

std::shared_ptr<const BuiltinCall> along_call(const Context& context, const Runs& runs, const Fold& fold,
                                              const Array& dest) {
    return std::make_shared<AlongCall>(context, runs, fold, dest);
}

}  // namespace yoke::kernels
