#include "percentile/calls.hpp"

#include "array/traversal/types.hpp"
#include "base/fail.hpp"
#include "base/rounding.hpp"
#include "embedded/ranks_by_group_kernel.hpp"
#include "embedded/ranks_by_sorting_kernel.hpp"
#include "embedded/ranks_in_phases_kernel.hpp"
#include "embedded/ranks_kernel.hpp"
#include "lines/line_call.hpp"

#include <algorithm>

namespace yoke::kernels {
namespace {

// The kernels count in 32 bits.
constexpr std::int64_t length_limit = (std::int64_t{1} << 32) - (std::int64_t{1} << 20);

/// What is wanted, and where it goes.
struct Ranks {
    std::optional<RankPair> pair;
    Array dest;
};

class RanksCall : public LineCall {
protected:
    RanksCall(const Context& context, std::string_view name, std::string_view text, Reading reading, Ranks ranks)
        : LineCall{context, name, text, std::move(reading)}, ranks_{std::move(ranks)} {}

    [[nodiscard]] DType type() const { return ranks_.dest.dtype(); }
    [[nodiscard]] std::size_t key_bytes() const { return type().size == 8 ? 8 : 4; }
    [[nodiscard]] std::size_t rank_count() const noexcept { return ranks_.pair ? 2 : 3; }
    [[nodiscard]] std::int64_t max_items() const { return held(128, key_bytes()); }

    [[nodiscard]] Defines defines() const override {
        return {{"RANK_TYPE", detail::value_type(type())},
                {"RANK_INTEGER", type().kind != DType::Kind::real},
                {"RANK_KEY", key_bytes() == 8 ? "ulong" : "uint"},
                {"RANK_COUNT", rank_count()}};
    }

    /// `more` are the arguments after the kernel's RANK_PARAMETERS.
    template <typename... More>
    void launch_ranks(const CommandQueue& queue, const Config& config, const Kernel& kernel, std::int64_t groups,
                      const More&... more) const {
        const Array& dest = ranks_.dest;
        const RankPair pair = ranks_.pair.value_or(RankPair{});
        launch(queue, config, kernel, groups, elements_of(dest), offset_of(dest), dest.strides()[0], dest.strides()[1],
               static_cast<std::uint32_t>(pair.rank), static_cast<std::uint32_t>(pair.needed), int{pair.from_top},
               more...);
    }

private:
    void add_outputs(TuningProblem& problem) const final { problem.outputs.push_back({as_bits(ranks_.dest)}); }

    Ranks ranks_;
};

class SortingCall final : public RanksCall {
public:
    SortingCall(const Context& context, Reading reading, Ranks ranks)
        : RanksCall{context, "yoke.ranks_by_sorting",
                    source<embedded::ranks_kernel, embedded::ranks_by_sorting_kernel>(), std::move(reading),
                    std::move(ranks)} {}

    /// Past this the network costs more than selection does.
    static std::int64_t longest(const DeviceInfo& device) {
        return std::max<std::int64_t>(8 * device.capabilities.sub_group_size, 16);
    }

private:
    [[nodiscard]] std::int64_t length_class() const { return power_of_two_above(length()); }
    [[nodiscard]] Config key() const override { return {{"dtype", type().name()}, {"length", length_class()}}; }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        std::vector<Config> found;
        for (const std::int64_t items : {32, 16, 8}) {
            const std::int64_t team = std::clamp<std::int64_t>(length_class() / std::min(items, max_items()), 1,
                                                               std::min(sub_group_size(), largest_group));
            for (const std::int64_t group : {128, 256}) {
                add_new(found,
                        {{"GROUP", std::min(group, largest_group)}, {"TEAM", team}, {"PACKS", length_class() / team}});
            }
        }
        return found;
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        launch_ranks(queue, config, kernel, divide_up(lines() * config.get<int>("TEAM"), config.get<int>("GROUP")));
    }
};

class GroupCall final : public RanksCall {
public:
    GroupCall(const Context& context, Reading reading, Ranks ranks)
        : RanksCall{context, "yoke.ranks_by_group", source<embedded::ranks_kernel, embedded::ranks_by_group_kernel>(),
                    std::move(reading), std::move(ranks)} {}

    static constexpr std::int64_t longest = 32768;

private:
    /// A quarter of an octave at a time, so that few registers go to keys that are not there.
    [[nodiscard]] std::int64_t length_class() const { return on_cpu() ? longest : round_up(length(), class_width()); }
    [[nodiscard]] std::int64_t class_width() const {
        return std::max<std::int64_t>(power_of_two_above(length()) / 8, 32);
    }
    [[nodiscard]] Config key() const override { return {{"dtype", type().name()}, {"length", length_class()}}; }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        std::vector<Config> found;
        const auto add = [&](std::int64_t group, std::int64_t items, bool holds) {
            group = std::min(group, largest_group);
            add_new(found, {{"GROUP", group},
                            {"PACKS", items},
                            {"HELD", holds},
                            {"SURE", holds ? (length_class() - class_width()) / group : 0}});
        };
        if (on_cpu()) {
            add(1, 4, false);
            add(16, 4, false);
            return found;
        }
        // From here on the registers that a line takes cost more than reading it again from the cache.
        if (length_class() >= 4096) add(length_class() > 16384 ? 512 : 256, 8, false);
        for (const std::int64_t wanted : {max_items(), max_items() / 2}) {
            const std::int64_t group =
                std::max<std::int64_t>({power_of_two_above(divide_up(length_class(), wanted)), 32, sub_group_size()});
            if (group <= largest_group) add(group, divide_up(length_class(), group), true);
        }
        for (const std::int64_t group : {256, 512, 1024}) add(group, 8, false);
        return found;
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        launch_ranks(queue, config, kernel, lines());
    }
};

class PhasesCall final : public RanksCall {
public:
    PhasesCall(const Context& context, Reading reading, Ranks ranks)
        : RanksCall{context, "yoke.ranks_in_phases", source<embedded::ranks_kernel, embedded::ranks_in_phases_kernel>(),
                    std::move(reading), std::move(ranks)} {}

private:
    // As in the kernel.
    static constexpr std::size_t words_before_totals = 256;
    static constexpr std::size_t words_for_segment = 16;

    [[nodiscard]] std::size_t bin_bits() const noexcept { return has_little_local_memory(device()) ? 10 : 11; }

    /// On a device whose loops are cut short, it also keeps each launch to one pass.
    [[nodiscard]] bool is_segmented() const noexcept {
        return lines() < 2 * device().compute_units || device().limits.loop_rounds != INT64_MAX;
    }

    [[nodiscard]] Config key() const override {
        return {{"dtype", type().name()}, {"pack", pack()}, {"segmented", is_segmented()}};
    }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        // Each sub-group takes local memory too, of which the counts leave little.
        return configs_for_sweep(std::min(largest_group, 64 * sub_group_size()),
                                 is_segmented() ? Sweep{512, 16, 2} : Sweep{256, 8, 2});
    }

    [[nodiscard]] Defines defines() const override {
        Defines all = RanksCall::defines();
        all.insert({{"SEGMENTED", is_segmented()}, {"BIN_BITS", bin_bits()}});
        return all;
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        const Segments segments = is_segmented() ? segments_for_sweep(config, 16384) : Segments{1, length()};
        const auto groups = static_cast<std::size_t>(lines() * segments.count);
        const auto room = static_cast<std::uint32_t>(segments.span / 16);
        const Buffer lists{context(), groups * room * key_bytes()};
        const std::size_t words =
            static_cast<std::size_t>(lines()) * (words_before_totals + (rank_count() << bin_bits())) +
            groups * words_for_segment;
        const Buffer states{context(), is_segmented() ? words * sizeof(std::uint32_t) : 0};
        if (is_segmented()) queue.zero(states);

        // Launches that come after the ranks are found do nothing.
        const std::size_t launches = is_segmented() ? 1 + divide_up(8 * type().size, bin_bits()) : 1;
        for (std::uint32_t phase = 0; phase != launches; ++phase)
            launch_ranks(queue, config, kernel, lines() * segments.count, segments.count, segments.span, phase, states,
                         lists, room);
    }
};

}  // namespace

void check_selectable(std::string_view operation, std::int64_t length) {
    if (length >= length_limit)
        fail("{}: there are {} elements to select from, and the limit is {}", operation, length, length_limit - 1);
}

std::shared_ptr<const BuiltinCall> ranks_call(const CommandQueue& queue, const Expression& values, detail::AxisSet axes,
                                              const std::optional<RankPair>& pair, const Array& dest) {
    const Context context = queue.context();
    const std::int64_t length = detail::element_count(values.shape()) / dest.shape()[1];
    const bool is_long = length > GroupCall::longest;
    Reading reading{queue,
                    {{"value", detail::convert(values, dest.dtype())}},
                    values.shape(),
                    {axes, is_long ? LineShape::Access::any_order : LineShape::Access::elements}};
    if (is_long) return std::make_shared<PhasesCall>(context, std::move(reading), Ranks{pair, dest});
    if (length > SortingCall::longest(context.device().info()))
        return std::make_shared<GroupCall>(context, std::move(reading), Ranks{pair, dest});
    return std::make_shared<SortingCall>(context, std::move(reading), Ranks{pair, dest});
}

}  // namespace yoke::kernels
