#include <yoke/scan.hpp>

#include "base/rounding.hpp"
#include "embedded/chain_kernel.hpp"
#include "embedded/scan_kernel.hpp"
#include "expression/promotion.hpp"
#include "scan/chain.hpp"
#include "support/scratch.hpp"

#include <fmt/core.h>

#include <cmath>

namespace yoke::kernels {
namespace {

class ScanCall final : public ChainedCall {
public:
    ScanCall(const Context& context, Reading reading, Array dest, bool exclusive)
        : ChainedCall{context, "yoke.running_totals", source<embedded::chain_kernel, embedded::scan_kernel>(),
                      std::move(reading)},
          dest_{std::move(dest)},
          exclusive_{exclusive} {}

private:
    [[nodiscard]] bool is_along() const noexcept { return reading().traversal().is_along(); }

    /// The packs in a line, and the lines or packs of them. Both are rounded up, and capped where they stop mattering.
    [[nodiscard]] std::int64_t steps() const noexcept {
        return power_of_two_above(std::min<std::int64_t>(is_along() ? length() / pack() : length(), 16384));
    }
    [[nodiscard]] std::int64_t teams() const noexcept {
        return power_of_two_above(std::min<std::int64_t>(is_along() ? lines() : lines() / pack(), 4096));
    }

    [[nodiscard]] Config key() const override {
        return {{"along", is_along()},
                {"steps", steps()},
                {"teams", teams()},
                {"pack", pack()},
                {"bytes", dest_.dtype().size}};
    }

    /// What a configuration aims for, before it is fitted to the lines.
    struct Aim {
        std::int64_t group;
        std::int64_t bytes;  ///< That a work-item holds.
        std::int64_t width;  ///< The fewest teams to have side by side.
        Chain chain;
    };

    [[nodiscard]] std::vector<Aim> aims_for_cpu() const {
        const std::int64_t width = is_along() ? 1 : 4;
        return {{is_along() ? 1 : std::min<std::int64_t>(teams(), 256), 64, 256, Chain::none},
                {64, 32, width, usual_chain()},
                {64, 32, width, Chain::twice}};
    }

    [[nodiscard]] std::vector<Aim> aims_for_gpu() const {
        // Side by side, teams read whole cache lines.
        const std::int64_t width =
            is_along() ? 1 : std::max<std::int64_t>(128 / (pack() * detail::to_int64(dest_.dtype().size)), 8);
        const Chain unless_busy =
            teams() / width >= 2 * std::int64_t{device().compute_units} ? Chain::none : usual_chain();
        std::vector<Aim> aims{{256, is_along() && steps() <= 1024 ? 64 : 128, width, unless_busy}};
        const std::int64_t wide = is_along() ? 1 : 4 * width;
        for (const Chain chain : {usual_chain(), Chain::twice, unless_busy}) {
            for (const int group : {128, 256, 512}) {
                for (const int bytes : {64, 128})
                    aims.insert(aims.end(), {{group, bytes, width, chain}, {group, bytes, wide, chain}});
            }
        }
        return aims;
    }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        std::vector<Config> all;
        for (const Aim& aim : on_cpu() ? aims_for_cpu() : aims_for_gpu()) {
            const std::int64_t group = std::min(aim.group, largest_group);
            const std::int64_t packs = std::clamp<std::int64_t>(held(aim.bytes, dest_.dtype().size) / pack(), 1,
                                                                std::min<std::int64_t>(steps(), 16));
            const std::int64_t team = std::min(steps() / packs, group / std::min({aim.width, teams(), group}));
            const Chain chain = team * packs == steps() ? Chain::none : aim.chain;
            add_new(all, {{"GROUP", group},
                          {"TEAM", team},
                          {"PACKS", packs},
                          {"CHAIN", static_cast<int>(chain)},
                          {"AHEAD", ahead(group * packs * pack(), dest_.dtype())}});
        }
        return all;
    }

    [[nodiscard]] Defines defines() const override {
        // Adding 0 would turn a total of -0 into 0.
        const bool keeps_sign = !exclusive_ && dest_.dtype().kind == DType::Kind::real && reading().adds();
        return {{"NEUTRAL", keeps_sign ? "-0.0f" : "identity0()"},
                {"EXCLUSIVE", exclusive_},
                {"STORED(x)", stored_form(dest_.dtype())},
                {"LOCKSTEP", on_cpu() && !is_along()}};
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        const auto team = config.get<std::int64_t>("TEAM");
        const std::int64_t lanes = is_along() ? 1 : pack();
        launch_chain(queue, config, kernel,
                     {.blocks = divide_up(lines() / lanes, config.get<std::int64_t>("GROUP") / team),
                      .round = team * config.get<std::int64_t>("PACKS") * pack() / lanes,
                      .total_bytes = static_cast<std::size_t>(lanes) * working_type(dest_.dtype()).size});
    }

    void add_outputs(TuningProblem& problem) const override {
        // Configurations group their sums differently.
        problem.outputs.push_back(
            {.array = dest_, .tolerance = {.relative = 1e-3, .absolute = 1e-4 * std::sqrt(length())}});
        if (reading().reads_dest()) problem.in_place.push_back(dest_);
    }

    Array dest_;
    bool exclusive_;
};

}  // namespace
}  // namespace yoke::kernels

namespace yoke {
inline namespace v2 {

void scan(const CommandQueue& queue, const Expression& src, const Array& dest, const Reduction& reduction,
          const ScanOptions& options) {
    using namespace kernels;
    const Context context = queue.context();
    const Checks checks{"scan", context};
    const Expression values = checked_operand(checks, src);
    const std::size_t axis = detail::checked_axis(options.axis, values.shape());
    checks.writable("dest", dest);
    checks.computable("dest", dest.dtype());
    const DType total = Fold::result_type(reduction, dest.dtype());
    checks.matches("dest", dest, total, values.shape());
    const bool asked_for = Fold::result_type(reduction, values.dtype()) == total;
    if (is_complex(values.dtype()) ? !is_complex(total) : !asked_for && !is_same_kind_cast(values.dtype(), total))
        checks.fail(fmt::format("src is {}, whose totals do not fit dest's {}: cast it first", values.dtype().name(),
                                total.name()));
    const Fold fold = Fold::of(reduction);
    if (is_complex(total) && fold.needs_elements()) checks.fail(total.name() + " has no minimum or maximum");

    write_apart(queue, dest, {}, [&](const Array& totals) {
        Reading reading{queue, detail::convert(values, total), totals, axis, fold};
        BuiltinCall::run_tunable(queue,
                                 std::make_shared<ScanCall>(context, std::move(reading), totals, options.exclusive));
    });
}

}  // namespace v2
}  // namespace yoke
