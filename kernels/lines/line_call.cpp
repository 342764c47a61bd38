#include "lines/line_call.hpp"

#include "base/rounding.hpp"
#include "runtime/program/own_kernels.hpp"

#include <algorithm>

namespace yoke::kernels {

std::int64_t LineCall::held(std::int64_t wanted_bytes, std::size_t size) const noexcept {
    const std::int64_t bytes = wanted_bytes / (detail::has_few_registers(device()) ? 2 : 1);
    return std::max<std::int64_t>(bytes / std::max<std::int64_t>(detail::to_int64(size), 4), 1);
}

LineCall::Segments LineCall::segments_for_sweep(const Config& config, std::int64_t least_span) const {
    const std::int64_t round = config.get<std::int64_t>("GROUP") * config.get<std::int64_t>("PACKS") * pack();
    const std::int64_t wanted =
        std::max<std::int64_t>(config.get<std::int64_t>("WAVES") * device().compute_units / lines(), 1);
    // Work-groups count in 32 bits, and the loops at each element count towards a device's limit too.
    const std::int64_t most_each = std::min<std::int64_t>(device().limits.loop_rounds / 64, 1 << 20);
    const std::int64_t span = round_up(
        std::min(std::max(divide_up(length(), wanted), least_span), most_each * config.get<std::int64_t>("GROUP")),
        round);
    return {divide_up(length(), span), span};
}

std::vector<Config> LineCall::configs_for_sweep(std::int64_t largest_group, const Sweep& usual) const {
    std::vector<Config> all;
    const auto add = [&](std::int64_t group, std::int64_t elements, std::int64_t waves) {
        const std::int64_t packs = std::max<std::int64_t>(held(4 * elements, 4) / pack(), 1);
        add_new(all, {{"GROUP", std::min(group, largest_group)}, {"PACKS", packs}, {"WAVES", waves}});
    };
    if (on_cpu()) {
        add(1, 4, 4);
        add(64, 4, 4);
        return all;
    }
    add(usual.group, usual.elements, usual.waves);
    for (const int group : {256, 512}) {
        for (const int elements : {8, 32}) {
            for (const int waves : {2, 16}) add(group, elements, waves);
        }
    }
    return all;
}

std::string LineCall::specialisation() const {
    std::string text = reading_.signature();
    for (const auto& [name, value] : defines()) text.append(value.text()).push_back('\n');
    return text;
}

Kernel LineCall::build(const Config& config) const {
    detail::TraversalBody body = reading_.body();
    body.kernel_name = entry_;
    detail::KernelSource source = reading_.traversal().source(body, source_text(), config.get<std::int64_t>("GROUP"),
                                                              config.get<std::int64_t>("PACKS"));
    source.options.defines.merge(config.defines());
    source.options.defines.merge(defines());
    return source.compile(context());
}

}  // namespace yoke::kernels
