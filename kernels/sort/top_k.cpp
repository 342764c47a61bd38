// The first elements of a sort, without sorting the rest.
#include <yoke/sort.hpp>

#include "base/rounding.hpp"
#include "embedded/order_kernel.hpp"
#include "embedded/top_by_heap_kernel.hpp"
#include "embedded/top_kernel.hpp"
#include "lines/rows.hpp"
#include "percentile/calls.hpp"
#include "runtime/program/own_kernels.hpp"
#include "sort/order_call.hpp"

#include <yoke/elementwise.hpp>
#include <yoke/error.hpp>
#include <yoke/scan.hpp>
#include <yoke/statistics.hpp>
#include <yoke/take.hpp>

#include <fmt/core.h>

namespace yoke::kernels {
namespace {

// Up to this length, sorting a line is as quick as anything.
constexpr std::int64_t longest_sorted_for_top = 256;

void top_of_lines(const CommandQueue& queue, const Expression& values, std::size_t axis, bool descending,
                  const Array& top, const Array& indices);

/// For a k that is at most half a GPU's work-group.
class TopCall final : public OrderCall {
public:
    TopCall(const Context& context, Reading reading, bool descending, SortedRows rows)
        : OrderCall{context,    "yoke.top_k",   text_for(context.device().info()), std::move(reading),
                    descending, std::move(rows)} {}

    static std::int64_t most_kept(const DeviceInfo& device) {
        return std::min<std::int64_t>(device.limits.work_group_size,
                                      device.limits.loop_rounds == INT64_MAX ? 512 : 32) /
               2;
    }

private:
    static std::string_view text_for(const DeviceInfo& device) {
        return detail::prefers_long_loops(device) ? source<embedded::order_kernel, embedded::top_by_heap_kernel>()
                                                  : source<embedded::order_kernel, embedded::top_kernel>();
    }

    [[nodiscard]] std::int64_t kept() const { return rows().keys.shape()[1]; }
    [[nodiscard]] std::int64_t least_group() const {
        return std::max({power_of_two_above(2 * kept()), sub_group_size(), std::int64_t{32}});
    }
    [[nodiscard]] std::int64_t usual_group() const {
        return std::min<std::int64_t>(power_of_two_above(divide_up(length(), 64)), 512);
    }

    [[nodiscard]] Config key() const override {
        return {{"bytes", key_bytes()}, {"pack", pack()}, {"least", least_group()}, {"usual", usual_group()}};
    }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        if (on_cpu()) return {{{"GROUP", 1}, {"PACKS", 1}, {"WAVES", 4}}};
        if (2 * kept() > largest_group)
            throw Unsupported{"top_k: the driver allows too few work-items in a group for so large a k"};
        std::vector<Config> all;
        for (const std::int64_t group : {usual_group(), usual_group() / 2}) {
            for (const int bytes : {64, 128}) {
                add_new(all, {{"GROUP", std::min(std::max(group, least_group()), largest_group)},
                              {"PACKS", std::max<std::int64_t>(held(bytes, key_bytes()) / pack(), 1)},
                              {"WAVES", 4}});
            }
        }
        return all;
    }

    [[nodiscard]] Defines defines() const override {
        Defines all = OrderCall::defines();
        all.insert({"MOST_KEPT", most_kept(device())});
        return all;
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        const std::int64_t group = std::max(config.get<std::int64_t>("GROUP"), least_group());
        const std::int64_t span = segments_for_sweep(config, 64 * group).span;
        const std::int64_t segments = std::max<std::int64_t>(length() / span, 1);
        const auto launch_top = [&](const SortedRows& to) {
            launch_into(to, queue, config, kernel, lines() * segments, static_cast<std::uint32_t>(kept()), segments,
                        span);
        };
        if (segments == 1) return launch_top(rows());

        // The winners of the segments meet in a second round.
        const Shape shape{lines(), segments * kept()};
        const SortedRows winners{{context(), rows().keys.dtype(), shape}, {context(), rows().cargo.dtype(), shape}};
        const Array places{context(), dtype<std::int64_t>, rows().cargo.shape()};
        launch_top(winners);
        top_of_lines(queue, winners.keys, 1, descending(), rows().keys, places);
        on(queue, rows().cargo) = take_along_axis(winners.cargo, places, 1);
    }
};

/// For a larger k: selection finds the last value that is wanted, and what comes before it is compressed and sorted.
/// The rows are those of the results.
void top_by_threshold(const CommandQueue& queue, const Array& values, bool descending, const SortedRows& rows) {
    const Context context = queue.context();
    const auto [lines, length] = std::pair{values.shape()[0], values.shape()[1]};
    const std::int64_t kept = rows.keys.shape()[1];
    const Array found{context, working_type(values.dtype()), {2, lines}};
    select_ranks(queue, values, only_axis(1), RankPair{.rank = kept - 1, .needed = kept, .from_top = descending},
                 found);

    // It is NaN in a line that has fewer than k other values, and those all come before it.
    const Array last = found.view(0, all, new_axis);
    const Expression beats = (descending ? values > last : values < last) || (isnan(last) && !isnan(values));
    const Expression ties = values == last || (isnan(last) && isnan(values));
    const Array ties_so_far{context, dtype<std::uint32_t>, values.shape()};
    scan(queue, ties, ties_so_far, Reduction::sum());
    const Array places{context, dtype<std::int64_t>, {lines, kept}};
    nonzero(queue, beats || (ties && ties_so_far <= kept - count_nonzero(beats, {1}, keepdims)), places.reshape({-1}),
            Array{context, dtype<std::int64_t>, {}});
    const Expression indices = remainder(places, length);
    sort_lines(queue, take_along_axis(values, indices, 1), cast(indices, rows.cargo.dtype()), 1, descending, rows.keys,
               rows.cargo);
}

void top_of_lines(const CommandQueue& queue, const Expression& values, std::size_t axis, bool descending,
                  const Array& top, const Array& indices) {
    const Context context = queue.context();
    const DeviceInfo& device = context.device().info();
    const std::int64_t length = values.shape()[axis];
    const std::int64_t kept = top.shape()[axis];
    const bool few = kept <= TopCall::most_kept(device);
    const std::int64_t longest_sorted =
        std::min(longest_for_network(device, values.dtype(), true), few ? longest_sorted_for_top : length);
    if (kept == length || length <= longest_sorted)
        return sort_lines(queue, values, std::nullopt, axis, descending, top, indices);

    const auto write = [&](bool apart, const std::function<void(const SortedRows&)>& into) {
        write_rows(queue, top, axis, apart, [&](const Array& key_rows) {
            write_rows(queue, indices, axis, apart, [&](const Array& index_rows) { into({key_rows, index_rows}); });
        });
    };
    if (few) {
        const Reading reading{queue, {{"value", values}}, values.shape(), {only_axis(axis), LineShape::Access::sweep}};
        return write(reading.reads(top) || reading.reads(indices), [&](const SortedRows& rows) {
            BuiltinCall::run_tunable(queue, std::make_shared<TopCall>(context, reading, descending, rows));
        });
    }
    const Array stored = with_dense_lines(context, values.dtype(), values.shape(), only_axis(axis));
    on(queue, stored) = values;
    const Array value_rows{stored.buffer(), stored.dtype(), {stored.size() / length, length}};
    write(false, [&](const SortedRows& rows) { top_by_threshold(queue, value_rows, descending, rows); });
}

}  // namespace
}  // namespace yoke::kernels

namespace yoke {
inline namespace v2 {

void top_k(const CommandQueue& queue, const Expression& src, const Array& values, const Array& indices,
           const TopOptions& options) {
    using namespace kernels;
    const Checks checks{"top_k", queue.context()};
    checks.is_real("src", src.dtype());
    const Expression keys = checked_operand(checks, src);
    const std::size_t axis = detail::checked_axis(options.axis, keys.shape());
    const std::int64_t length = keys.shape()[axis];
    check_selectable("top_k", length);
    checks.writable("values", values);
    if (values.shape().rank() != keys.shape().rank()) {
        checks.fail(
            fmt::format("each line of src has its own top, so values must have {} axes, but has the shape {}: "
                        "for one top of all, reshape src to one axis",
                        keys.shape().rank(), values.shape().to_string()));
    }
    const std::int64_t kept = values.shape()[axis];
    if (kept > length)
        checks.fail(fmt::format("values has room for {} along axis {}, but src has only {}", kept, axis, length));
    checks.matches("values", values, keys.dtype(), with_extent(keys.shape(), axis, kept));
    checks.holds_indices("indices", indices, length - 1);
    checks.matches("indices", indices, indices.dtype(), values.shape());
    checks.apart("values", values, "indices", indices);
    if (values.size() != 0) top_of_lines(queue, keys, axis, !options.smallest, values, indices);
}

}  // namespace v2
}  // namespace yoke
