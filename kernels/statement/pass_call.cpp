#include "statement/pass_call.hpp"

#include "array/traversal/fold_kernel.hpp"
#include "array/traversal/store_kernel.hpp"
#include "statement/code.hpp"

#include <algorithm>

namespace yoke::kernels {
namespace {

using detail::FoldConfig;
using detail::FoldKernel;
using detail::StoreConfig;
using detail::StoreKernel;

// Each has a pack in registers.
constexpr std::size_t max_strands = 33;

class StoreCall final : public PassCall {
public:
    StoreCall(const Context& context, std::string_view name, Pass fused)
        : PassCall{context, name, StoreKernel::skeleton(), std::move(fused)}, kernel_{pass().strands()} {}

private:
    static StoreConfig read(const Config& config) {
        return {config.get<std::int64_t>("GROUP"), config.get<std::int64_t>("VECTORS"), config.get<int>("INDEX_BITS")};
    }

    [[nodiscard]] std::size_t inputs() const noexcept {
        const auto reads = [&](Step step) { return pass().formula().array_of(step) != nullptr; };
        return static_cast<std::size_t>(std::ranges::count_if(pass().arguments(), reads)) +
               (pass().reads_dest() ? 1 : 0);
    }

    [[nodiscard]] Config key() const override {
        return {{"inputs", std::min(inputs(), StoreKernel::many_inputs)},
                {"bytes", kernel_.traversal().element_bytes()},
                {"crossed", kernel_.traversal().is_crossed()},
                {"loose", kernel_.traversal().has_loose_stacks()},
                {"huge", kernel_.traversal().is_huge()}};
    }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        const StoreConfig usual = kernel_.usual_config(device(), largest_group, inputs());
        std::vector<Config> all;
        const auto add = [&](const StoreConfig& config) {
            if (config.group > largest_group) return;
            add_new(all, {{"GROUP", config.group},
                          {"VECTORS", config.vectors},
                          {"INDEX_BITS", std::max(config.index_bits, usual.index_bits)}});
        };
        add(usual);
        if (on_cpu()) add({1, 32768, 64});
        for (const int group : {128, 256, 512}) {
            // A larger tile of whole words would need more local memory than every device has.
            if (kernel_.traversal().is_crossed() && !kernel_.traversal().has_loose_stacks() && group > 256) continue;
            for (const int vectors : {1, 2, 4}) add({group, vectors});
        }
        add({128, 1, 64});
        return all;
    }

    [[nodiscard]] std::string specialisation() const override { return pass().signature() + kernel_.variant(); }
    [[nodiscard]] std::size_t own_argument_bytes() const noexcept override { return kernel_.own_argument_bytes(); }
    [[nodiscard]] detail::KernelSource kernel_source(const Config& config) const override {
        return kernel_.source(read(config), body_of(pass()));
    }
    [[nodiscard]] detail::TraversalLaunch launch(const Config& config) const override {
        return kernel_.launch(read(config));
    }

    StoreKernel kernel_;
};

class FoldCall final : public PassCall {
public:
    FoldCall(const Context& context, Pass fused)
        : PassCall{context, "yoke.reduction", FoldKernel::skeleton(), std::move(fused)},
          kernel_{pass().strands(), pass().fold_shape()} {}

private:
    static FoldConfig read(const Config& config) {
        const auto get = [&](std::string_view name) { return config.get<std::int64_t>(name); };
        return {get("GROUP"), get("TEAM"), get("ITEMS"), get("COLUMNS"), get("WAVES"), get("RUN")};
    }

    [[nodiscard]] Config key() const override {
        const detail::FoldClass sizes = kernel_.shape_class();
        return {{"along", sizes.along},         {"staged", sizes.staged},    {"segmented", sizes.segmented},
                {"steps", sizes.steps},         {"outputs", sizes.outputs},  {"layers", sizes.layers},
                {"loaded", sizes.loaded_bytes}, {"state", sizes.state_bytes}};
    }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        std::vector<Config> all;
        for (const FoldConfig& each : kernel_.shape_class().configs(device(), largest_group)) {
            add_new(all, {{"GROUP", each.group},
                          {"TEAM", each.team},
                          {"ITEMS", each.items},
                          {"COLUMNS", each.columns},
                          {"WAVES", each.waves},
                          {"RUN", each.run}});
        }
        return all;
    }

    [[nodiscard]] bool stages_pay() const noexcept override {
        return !pass().fold_shape().staged || kernel_.fits_on_chip();
    }
    [[nodiscard]] std::string specialisation() const override { return pass().signature() + kernel_.variant(); }
    [[nodiscard]] std::size_t own_argument_bytes() const noexcept override { return kernel_.own_argument_bytes(); }
    [[nodiscard]] detail::KernelSource kernel_source(const Config& config) const override {
        return kernel_.source(read(config), body_of(pass()));
    }
    [[nodiscard]] detail::TraversalLaunch launch(const Config& config) const override {
        return kernel_.launch(read(config), device());
    }

    FoldKernel kernel_;
};

}  // namespace

std::vector<Argument> operands_of(const Array& dest, const Formula& formula, std::span<const Step> steps) {
    std::vector<Argument> operands;
    operands.reserve(1 + steps.size() + detail::TraversalLaunch::own_arguments);
    operands.push_back(elements_of(dest));
    for (const Step step : steps) {
        if (const auto* const scalar = formula[step].as<Scalar>()) {
            operands.emplace_back(parameter_type(scalar->dtype), scalar->bytes.data());
        } else {
            operands.push_back(elements_of(*formula.array_of(step)));
        }
    }
    return operands;
}

std::shared_ptr<const PassCall> PassCall::make(const Context& context, std::string_view name, Pass pass) {
    if (pass.folds().empty()) return std::make_shared<StoreCall>(context, name, std::move(pass));
    return std::make_shared<FoldCall>(context, std::move(pass));
}

bool operands_fit(const Pass& pass, const DeviceInfo& device, std::size_t more_arguments,
                  std::size_t more_bytes) noexcept {
    std::size_t bytes = more_bytes + sizeof(void*);
    // A scalar may need as much padding as it has bytes.
    for (const Step step : pass.arguments())
        bytes += pass.formula().array_of(step) != nullptr ? sizeof(void*) : 2 * pass.formula()[step].dtype.size;
    return bytes <= device.limits.argument_bytes && pass.strands().size() <= max_strands &&
           1 + pass.arguments().size() + more_arguments <= detail::max_parameters();
}

bool PassCall::arguments_fit() const noexcept {
    return operands_fit(pass_, device(), detail::TraversalLaunch::own_arguments, own_argument_bytes());
}

void PassCall::enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const {
    launch(config).enqueue(queue, kernel, operands_of(pass_.dest(), pass_.formula(), pass_.arguments()));
}

}  // namespace yoke::kernels
