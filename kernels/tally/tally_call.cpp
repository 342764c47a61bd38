#include "tally/tally_call.hpp"

#include "array/traversal/types.hpp"
#include "base/fail.hpp"
#include "base/rounding.hpp"
#include "embedded/tally_kernel.hpp"
#include "expression/functions.hpp"
#include "lines/line_call.hpp"

namespace yoke::kernels {
namespace {

class TallyCall final : public LineCall {
public:
    TallyCall(const Context& context, Reading reading, Tally wanted)
        : LineCall{context, "yoke.tally", embedded::tally_kernel, std::move(reading)}, tally_{std::move(wanted)} {}

private:
    [[nodiscard]] std::int64_t bins() const { return tally_.totals.shape()[1]; }
    [[nodiscard]] bool is_weighted() const noexcept { return reading().value_count() == 2; }
    [[nodiscard]] DType amount() const { return is_weighted() ? tally_.totals.dtype() : dtype<std::uint32_t>; }

    /// 0 if they do not fit, or would take longer to clear than to fill.
    [[nodiscard]] std::int64_t local_bins() const {
        const std::int64_t most = local_memory_budget(device()) / detail::to_int64(amount().size);
        if (tally_.effect == Tally::Effect::puts || bins() > std::min(most, length())) return 0;
        return bins() <= most / 4 ? most / 4 : most;
    }

    [[nodiscard]] Config key() const override {
        return {{"pack", pack()}, {"local", local_bins()}, {"weighted", is_weighted()}};
    }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        return configs_for_sweep(largest_group, {512, 32, 32});
    }

    [[nodiscard]] Defines defines() const override {
        const DType total = tally_.totals.dtype();
        const int kind = (is_integer(total) ? 1 : 3) + (total.size == 8 ? 1 : 0);
        Defines all{{"Total", detail::value_type(total)},
                    {"Amount", working_type_name(amount())},
                    {"TOTAL_KIND", tally_.effect == Tally::Effect::puts ? 0 : kind},
                    {"STORED(x)", stored_form(total)},
                    {"WEIGHTED", is_weighted()},
                    {"LOCAL_BINS", local_bins()}};
        if (tally_.edges) all.emplace("Edge", detail::value_type(tally_.edges->edges.dtype()));
        return all;
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        const Array& totals = tally_.totals;
        if (tally_.effect == Tally::Effect::overwrites) totals.zero(queue);
        const Segments segments = segments_for_sweep(config, local_bins() != 0 ? 4 * bins() : 1);
        const auto launch_tally = [&](const auto&... more) {
            launch(queue, config, kernel, lines() * segments.count, segments.count, segments.span, elements_of(totals),
                   offset_of(totals), totals.strides()[0], bins(), more...);
        };
        if (!tally_.edges) return launch_tally();
        const auto& [edges, scale, margin] = *tally_.edges;
        const std::array numbers{Number{scale}.as(edges.dtype()), Number{margin}.as(edges.dtype())};
        launch_tally(edges, Argument{edges.dtype(), numbers[0].bytes.data()},
                     Argument{edges.dtype(), numbers[1].bytes.data()});
    }

    void add_outputs(TuningProblem& problem) const override {
        // Weights are added in no set order.
        problem.outputs.push_back({.array = tally_.totals, .tolerance = {.relative = 1e-3, .absolute = 1e-2}});
        if (tally_.effect != Tally::Effect::overwrites) problem.in_place.push_back(tally_.totals);
    }

    Tally tally_;
};

}  // namespace

DType total_type(std::string_view operation, const DeviceInfo& device, DType weight) {
    if (weight == dtype<double> && !device.capabilities.atomics64)
        fail<Unsupported>("{}: adding float64 needs 64-bit atomics, which {} lacks", operation, device.name);
    if (weight.size >= 4) return weight;
    return weight == dtype<Float16> ? dtype<float> : dtype<std::int32_t>;
}

void tally(const CommandQueue& queue, Reading reading, Tally wanted) {
    BuiltinCall::run_tunable(queue,
                             std::make_shared<TallyCall>(queue.context(), std::move(reading), std::move(wanted)));
}

}  // namespace yoke::kernels
