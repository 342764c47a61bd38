#include "step.hpp"

#include "embedded/medians_kernel.hpp"
#include "embedded/parameters_kernel.hpp"

namespace rfi {

Step::Step(const yoke::CommandQueue& queue, yoke::TuningProblem problem)
    : Operation{queue}, entry_{problem.name}, problem_{std::move(problem)} {
    problem_.name = "rfi_flagger." + entry_;
    config_ = yoke::find_tuned(queue.context(), problem_).value_or(*problem_.default_config);
    add_slot<Parameters>("parameters", {1});
}

void Step::tune() {
    yoke::TuningProblem problem = problem_;
    problem.prepare = [this](const yoke::Config& config) {
        return [this, config, kernel = build(config)](yoke::CommandQueue& timed) { launch(timed, kernel, config); };
    };
    // Every configuration must give the default's bits, NaN included.
    const yoke::Array dest = array("dest");
    problem.outputs.push_back({dest.reinterpret({yoke::DType::Kind::opaque, dest.dtype().size})});
    config_ = yoke::autotune(queue().context(), problem);
    kernel_.reset();
}

std::uint32_t Step::stride(std::string_view slot) const {
    return static_cast<std::uint32_t>(array(slot).strides()[0]);
}

void Step::enqueue() {
    if (!kernel_) kernel_ = build(config_);
    launch(queue(), *kernel_, config_);
}

yoke::Kernel Step::build(const yoke::Config& config) const {
    const yoke::Context context = queue().context();
    return context.memoize(problem_.name + " " + problem_.key.to_string() + " " + config.to_string(), [&] {
        yoke::CompileOptions options{
            .name = entry_ + ".kernel",
            .defines = config.defines(),
            .includes = {{"medians.kernel", std::string{yoke::embedded::medians_kernel}},
                         {"parameters.kernel", std::string{yoke::embedded::parameters_kernel}}}};
        options.defines.merge(problem_.key.defines());
        return context.compile(problem_.source, options).kernel(entry_);
    });
}

}  // namespace rfi
