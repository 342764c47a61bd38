#include "rfi_flagger/step.hpp"

#include "embedded/medians_kernel.hpp"
#include "runtime/program/own_kernels.hpp"
#include "support/builtin_call.hpp"

namespace yoke::rfi {

Step::Step(const CommandQueue& queue, Extent extent, TuningProblem problem)
    : Operation{queue},
      extent_{extent},
      baselines_in_use_{static_cast<std::uint32_t>(extent.baselines)},
      entry_{problem.name},
      problem_{std::move(problem)} {
    problem_.name = "rfi_flagger." + entry_;
    config_ = find_tuned(queue.context(), problem_).value_or(*problem_.default_config);
}

void Step::tune() {
    TuningProblem problem = problem_;
    problem.prepare = [this](const Config& config) {
        return [this, config, kernel = build(config)](CommandQueue& timed) {
            launch(timed, kernel, config, baselines_in_use_);
        };
    };
    // Every configuration must give the default's bits, NaN included.
    problem.outputs.push_back({kernels::as_bits(array("dest"))});
    config_ = autotune(queue().context(), problem);
    kernel_.reset();
}

std::uint32_t Step::stride(std::string_view slot) const {
    return static_cast<std::uint32_t>(array(slot).strides()[0]);
}

void Step::enqueue() {
    if (!kernel_) kernel_ = build(config_);
    launch(queue(), *kernel_, config_, baselines_in_use_);
}

Kernel Step::build(const Config& config) const {
    const Context context = queue().context();
    return detail::own_kernel(context, problem_.name + " " + problem_.key.to_string() + " " + config.to_string(), [&] {
        CompileOptions options{.name = entry_ + ".kernel",
                               .defines = config.defines(),
                               .includes = {{"medians.kernel", std::string{embedded::medians_kernel}}}};
        options.defines.merge(problem_.key.defines());
        return context.compile(problem_.source, options).kernel(entry_);
    });
}

}  // namespace yoke::rfi
