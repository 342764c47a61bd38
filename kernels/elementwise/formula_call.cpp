#include "elementwise/formula_call.hpp"

#include <algorithm>

namespace yoke::kernels {
namespace {

using detail::TraversalConfig;
using detail::TraversalKernel;

TraversalConfig traversal_config(const Config& config) {
    return {config.get<std::int64_t>("GROUP"), config.get<std::int64_t>("VECTORS"), config.get<int>("INDEX_BITS")};
}

}  // namespace

FormulaCall::FormulaCall(const Context& context, std::string_view name, Formula formula)
    : BuiltinCall{context, name, TraversalKernel::source()}, formula_{std::move(formula)}, kernel_{formula_.arrays()} {}

std::size_t FormulaCall::inputs() const noexcept {
    return formula_.arrays().size() - (formula_.reads_dest() ? 0 : 1);
}

bool FormulaCall::arguments_fit() const noexcept {
    std::size_t bytes = kernel_.argument_bytes();
    // A scalar may need as much padding as it has bytes.
    for (const Scalar& scalar : formula_.scalars()) bytes += 2 * scalar.dtype.size;
    return bytes <= device().limits.argument_bytes;
}

Config FormulaCall::key() const {
    return {{"inputs", std::min(inputs(), TraversalKernel::many_inputs)},
            {"bytes", kernel_.traversal().element_bytes()},
            {"crossed", kernel_.traversal().is_crossed()},
            {"huge", kernel_.traversal().is_huge()}};
}

std::string FormulaCall::specialisation() const {
    return formula_.signature() + kernel_.variant();
}

std::vector<Config> FormulaCall::configs(std::int64_t largest_group) const {
    const TraversalConfig usual = kernel_.usual_config(device(), largest_group, inputs());
    std::vector<Config> all;
    const auto add = [&](const TraversalConfig& config) {
        if (config.group > largest_group) return;
        add_new(all, {{"GROUP", config.group},
                      {"VECTORS", config.vectors},
                      {"INDEX_BITS", std::max(config.index_bits, usual.index_bits)}});
    };
    add(usual);
    if (on_cpu()) add({1, 32768, 64});
    for (const int group : {128, 256, 512}) {
        // A larger tile would need more local memory than every device has.
        if (kernel_.traversal().is_crossed() && group > 256) continue;
        for (const int vectors : {1, 2, 4}) add({group, vectors});
    }
    add({128, 1, 64});
    return all;
}

Kernel FormulaCall::build(const Config& config) const {
    return kernel_.compile(context(), traversal_config(config), formula_.body());
}

void FormulaCall::enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const {
    std::vector<Argument> scalars;
    scalars.reserve(formula_.scalars().size());
    for (const Scalar& scalar : formula_.scalars()) scalars.emplace_back(scalar.dtype, scalar.bytes.data());
    kernel_.launch(queue, kernel, traversal_config(config), scalars);
}

}  // namespace yoke::kernels
