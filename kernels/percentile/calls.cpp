#include "percentile/calls.hpp"

#include "array/traversal/types.hpp"
#include "base/rounding.hpp"
#include "embedded/rank_h.hpp"
#include "embedded/summary_kernel.hpp"
#include "embedded/summary_select_kernel.hpp"
#include "embedded/summary_sort_kernel.hpp"
#include "embedded/summary_spread_kernel.hpp"
#include "runtime/program/own_kernels.hpp"

#include <algorithm>
#include <bit>

namespace yoke::kernels {
namespace {

// What a work-item can keep in its registers.
constexpr std::int64_t max_held_bytes = 128;

std::int64_t key_bytes(DType result) {
    return result.size == 8 ? 8 : 4;
}

Defines type_defines(DType element, DType result) {
    return {{"ELEMENT", detail::value_type(element)},
            {"VALUE", element == result ? "x" : (result.size == 4 ? "complex_absf(x)" : "complex_abs(x)")},
            {"RANK_TYPE", detail::value_type(result)},
            {"RANK_INTEGER", result.kind != DType::Kind::real},
            {"RANK_KEY", key_bytes(result) == 8 ? "ulong" : "uint"}};
}

class SummaryCall : public BuiltinCall {
protected:
    SummaryCall(const Context& context, std::string_view name, std::string_view text, Array src, Array dest)
        : BuiltinCall{context, name, text}, src_{std::move(src)}, dest_{std::move(dest)} {}

    [[nodiscard]] std::int64_t rows() const { return src_.shape()[0]; }
    [[nodiscard]] std::int64_t cols() const { return src_.shape()[1]; }
    [[nodiscard]] DType result() const { return dest_.dtype(); }
    [[nodiscard]] std::int64_t sub_group_size() const { return device().capabilities.sub_group_size; }
    [[nodiscard]] std::int64_t max_items() const {
        return max_held_bytes / key_bytes(result()) / (detail::has_few_registers(device()) ? 2 : 1);
    }

    [[nodiscard]] Kernel compile_summary(const std::string& entry, std::string_view text, const Config& config,
                                         Defines defines) const {
        defines.merge(type_defines(src_.dtype(), result()));
        defines.insert({"CONTIGUOUS", src_.strides()[1] == 1});
        return compile(entry, std::string{embedded::summary_kernel}.append(text), config, config.get<int>("GROUP"),
                       std::move(defines));
    }

    template <typename... More>
    void launch(const CommandQueue& queue, const Kernel& kernel, const Grid& grid, const More&... more) const {
        queue.launch(kernel, grid, src_.buffer(), src_.offset(), rows(), src_.strides()[0],
                     static_cast<std::uint32_t>(cols()), src_.strides()[1], dest_.buffer(), dest_.offset(),
                     dest_.strides()[0], dest_.strides()[1], more...);
    }

private:
    /// Rounds the rows' length up to one that has the same configurations.
    [[nodiscard]] virtual std::int64_t length_class() const = 0;

    [[nodiscard]] Config key() const final { return {{"dtype", src_.dtype().name()}, {"cols", length_class()}}; }
    [[nodiscard]] std::string specialisation() const final { return src_.strides()[1] == 1 ? "" : "strided"; }

    Array src_;
    Array dest_;
};

class SortCall final : public SummaryCall {
public:
    SortCall(const Context& context, const Array& src, const Array& dest)
        : SummaryCall{context, "yoke.percentile5_sort",
                      source<embedded::summary_kernel, embedded::summary_sort_kernel>(), src, dest} {}

    /// Past this the network costs more than selection does.
    static std::int64_t longest(const DeviceInfo& device) {
        return std::max<std::int64_t>(8 * device.capabilities.sub_group_size, 16);
    }

private:
    [[nodiscard]] std::int64_t length_class() const override { return power_of_two_above(cols()); }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        std::vector<Config> found;
        for (const std::int64_t items : {32, 16, 8}) {
            const std::int64_t team = std::clamp<std::int64_t>(length_class() / std::min(items, max_items()), 1,
                                                               std::min(sub_group_size(), largest_group));
            for (const std::int64_t group : {128, 256}) {
                add_new(found,
                        {{"GROUP", std::min(group, largest_group)}, {"TEAM", team}, {"ITEMS", length_class() / team}});
            }
        }
        return found;
    }

    [[nodiscard]] Kernel build(const Config& config) const override {
        return compile_summary("summary_sort", embedded::summary_sort_kernel, config,
                               {{"LEVELS", std::countr_zero(static_cast<std::uint64_t>(length_class()))}});
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        launch(queue, kernel, cover({rows() * config.get<int>("TEAM")}, {config.get<int>("GROUP")}));
    }
};

class SelectCall final : public SummaryCall {
public:
    SelectCall(const Context& context, const Array& src, const Array& dest)
        : SummaryCall{context, "yoke.percentile5_select",
                      source<embedded::summary_kernel, embedded::summary_select_kernel, embedded::rank_h>(), src,
                      dest} {}

    static constexpr std::int64_t longest_held = 32768;

private:
    /// A quarter of an octave at a time, so that few registers go to keys that are not there.
    [[nodiscard]] std::int64_t length_class() const override {
        if (on_cpu() || cols() > longest_held) return 2 * longest_held;
        return divide_up(cols(), class_width()) * class_width();
    }

    [[nodiscard]] std::int64_t class_width() const {
        return std::max<std::int64_t>(power_of_two_above(cols()) / 8, 32);
    }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        std::vector<Config> found;
        const auto add = [&](std::int64_t group, std::int64_t items, bool held) {
            add_new(found, {{"GROUP", std::min(group, largest_group)}, {"ITEMS", items}, {"HELD", held}});
        };
        if (on_cpu()) {
            add(1, 4, false);
            add(16, 4, false);
            return found;
        }
        // From here on the registers that a row takes cost more than reading it again from the cache.
        if (length_class() >= 4096) add(length_class() > 16384 ? 512 : 256, 8, false);
        for (const std::int64_t wanted : {max_items(), max_items() / 2}) {
            const std::int64_t group =
                std::max<std::int64_t>({power_of_two_above(divide_up(length_class(), wanted)), 32, sub_group_size()});
            if (cols() <= longest_held && group <= largest_group) add(group, divide_up(length_class(), group), true);
        }
        for (const std::int64_t group : {256, 512, 1024}) add(group, 8, false);
        return found;
    }

    [[nodiscard]] Kernel build(const Config& config) const override {
        const std::int64_t sure = (length_class() - class_width()) / config.get<int>("GROUP");
        return compile_summary("summary_select", embedded::summary_select_kernel, config,
                               {{"RANK_COUNT", 3}, {"SURE", sure}});
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        launch(queue, kernel, line_of(rows(), config.get<int>("GROUP")));
    }
};

class SpreadCall final : public SummaryCall {
public:
    SpreadCall(const Context& context, const Array& src, const Array& dest)
        : SummaryCall{context, "yoke.percentile5_spread",
                      source<embedded::summary_kernel, embedded::summary_spread_kernel, embedded::rank_h>(), src,
                      dest} {}

private:
    [[nodiscard]] std::int64_t length_class() const override { return 0; }

    /// GROUPS is how many work-groups each compute unit gets.
    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        std::vector<Config> found;
        for (const std::int64_t group : on_cpu() ? std::vector{1, 16} : std::vector{256, 512}) {
            for (const int groups : {16, 4}) {
                add_new(found, {{"GROUP", std::min(group, largest_group)}, {"ITEMS", 8}, {"GROUPS", groups}});
            }
        }
        return found;
    }

    [[nodiscard]] Kernel build(const Config& config) const override {
        return compile_summary("summary_spread", embedded::summary_spread_kernel, config, {{"RANK_COUNT", 5}});
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        const auto passes = static_cast<std::uint32_t>(result().size);
        const Array counts{context(), dtype<std::uint32_t>, {rows(), passes, 5, 256}};
        counts.zero(queue);
        const int group = config.get<int>("GROUP");
        const std::int64_t round = std::int64_t{group} * config.get<int>("ITEMS");
        const std::int64_t wanted = divide_up(std::int64_t{device().compute_units} * config.get<int>("GROUPS"), rows());
        const auto span =
            static_cast<std::uint32_t>(std::max<std::int64_t>(divide_up(cols(), wanted * round), 4) * round);
        const auto segments = static_cast<std::uint32_t>(divide_up(cols(), span));
        for (std::uint32_t pass = 0; pass != passes; ++pass) {
            launch(queue, kernel, line_of(rows() * segments, group), counts, pass, segments, span);
        }
        launch(queue, kernel, line_of(rows(), group), counts, passes, 1U, 0U);
    }
};

}  // namespace

std::shared_ptr<const BuiltinCall> summary_call(const Context& context, const Array& src, const Array& dest) {
    const DeviceInfo& device = context.device().info();
    const std::int64_t cols = src.shape()[1];
    if (cols <= SortCall::longest(device)) return std::make_shared<SortCall>(context, src, dest);
    // Each launch of this one makes only one pass over a row.
    const bool loops_are_short = device.limits.loop_rounds != INT64_MAX;
    if (cols > SelectCall::longest_held && (src.shape()[0] < 2 * device.compute_units || loops_are_short)) {
        return std::make_shared<SpreadCall>(context, src, dest);
    }
    return std::make_shared<SelectCall>(context, src, dest);
}

}  // namespace yoke::kernels
