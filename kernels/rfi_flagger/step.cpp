#include "rfi_flagger/step.hpp"

#include "embedded/medians_kernel.hpp"
#include "runtime/program/own_kernels.hpp"
#include "support/builtin_call.hpp"

#include <algorithm>
#include <climits>

namespace yoke::rfi {

Step::Step(const CommandQueue& queue, Extent extent, StepKernel kernel)
    : Operation{queue},
      extent_{extent},
      baselines_in_use_{static_cast<std::uint32_t>(extent.baselines)},
      definition_{std::move(kernel)} {}

TuningProblem Step::describe(std::int64_t largest_group) const {
    TuningProblem problem{.name = std::string{"rfi_flagger."} + definition_.name,
                          .source = std::string{definition_.source},
                          .key = definition_.key,
                          .default_config = Config{}};
    const bool on_cpu = detail::prefers_long_loops(queue().context().device().info());
    const auto add = [&](const Knob& knob, std::int64_t most) {
        const auto usual = static_cast<int>(std::min<std::int64_t>(on_cpu ? knob.on_cpu : knob.usual, most));
        std::vector values{usual};
        std::ranges::copy_if(knob.others, std::back_inserter(values),
                             [&](int other) { return !on_cpu && other != 0 && other != usual && other <= most; });
        problem.default_config->set(knob.name, usual);
        problem.space.add(knob.name, values);
    };
    add(definition_.group, largest_group);
    for (const Knob& knob : definition_.knobs) add(knob, INT_MAX);
    return problem;
}

void Step::choose() {
    const Context context = queue().context();
    kernel_ = detail::build_to_fit(context.device().info().limits, [&](std::int64_t largest_group) {
        problem_ = describe(largest_group);
        const std::optional<Config> stored = find_tuned(context, problem_);
        const bool fits = stored && detail::build_if_it_fits(context.device().info(), [&] { return build(*stored); });
        config_ = fits ? *stored : *problem_.default_config;
        return build(config_);
    });
}

void Step::tune() {
    choose();
    TuningProblem problem = problem_;
    problem.prepare = [this](const Config& config) {
        return [this, config, kernel = build(config)](CommandQueue& timed) {
            launch(timed, kernel, config, baselines_in_use_);
        };
    };
    // Every configuration must give the default's bits, NaN included.
    problem.outputs.push_back({kernels::as_bits(array("dest"))});
    config_ = autotune(queue().context(), problem);
    kernel_ = build(config_);
}

std::uint32_t Step::stride(std::string_view slot) const {
    return static_cast<std::uint32_t>(array(slot).strides()[0]);
}

void Step::enqueue() {
    if (!kernel_) choose();
    launch(queue(), *kernel_, config_, baselines_in_use_);
}

Kernel Step::build(const Config& config) const {
    const Context context = queue().context();
    return detail::own_kernel(context, problem_.name + " " + problem_.key.to_string() + " " + config.to_string(), [&] {
        CompileOptions options{.name = std::string{definition_.name} + ".kernel",
                               .defines = config.defines(),
                               .includes = {{"medians.kernel", std::string{embedded::medians_kernel}}},
                               .sub_groups = config.get<int>("GROUP") > 1};
        options.defines.merge(problem_.key.defines());
        return context.compile(problem_.source, options).kernel(definition_.name);
    });
}

}  // namespace yoke::rfi
