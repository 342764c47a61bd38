#include "support/builtin_call.hpp"

#include "base/rounding.hpp"
#include "runtime/program/own_kernels.hpp"
#include "support/choices.hpp"

#include <algorithm>

namespace yoke::kernels {
namespace {

SearchSpace space_of(const std::vector<Config>& configs) {
    SearchSpace space;
    std::vector<std::string> names;
    for (const Config::Entry& parameter : configs.front()) {
        std::vector<Value> values;
        for (const Config& config : configs) {
            const Value& value = *config.find(parameter.first);
            if (std::ranges::count(values, value) == 0) values.push_back(value);
        }
        // The store's key covers the values in order, which must not depend on which is the default.
        std::ranges::sort(values, {}, &Value::variant);
        space.add(names.emplace_back(parameter.first), std::move(values));
    }
    space.require(names, [configs](const Config& config) { return std::ranges::count(configs, config) != 0; });
    return space;
}

}  // namespace

std::int64_t BuiltinCall::largest_group() const noexcept {
    return power_of_two_above(device().limits.work_group_size + 1) / 2;
}

Kernel BuiltinCall::compile(const std::string& entry, std::string_view text, const Config& config,
                            Defines defines) const {
    defines.merge(config.defines());
    return context_.compile(text, {.name = entry + ".kernel", .defines = std::move(defines)}).kernel(entry);
}

TuningProblem BuiltinCall::describe() const {
    const std::vector<Config> all = configs();
    return {.name = std::string{name_},
            .source = std::string{source_},
            .key = key(),
            .space = space_of(all),
            .default_config = all.front()};
}

void BuiltinCall::run(const CommandQueue& queue) const {
    const Choices::Key which{&device(), name_, key()};
    std::shared_ptr<const Choice> choice = Choices::instance().find(which);
    if (!choice) {
        const TuningProblem problem = describe();
        choice = Choices::instance().keep(which, find_tuned(context_, problem).value_or(*problem.default_config));
    }
    const std::string code = choice->text + specialisation();
    enqueue(queue, choice->config, detail::own_kernel(context_, code, [&] { return build(choice->config); }));
}

TuningProblem BuiltinCall::problem(const std::shared_ptr<const BuiltinCall>& call) {
    TuningProblem problem = call->describe();
    problem.prepare = [call](const Config& config) {
        // So that the next call looks for the winner.
        Choices::instance().forget({&call->device(), call->name_, call->key()});
        return
            [call, config, kernel = call->build(config)](CommandQueue& queue) { call->enqueue(queue, config, kernel); };
    };
    return problem;
}

void add_new(std::vector<Config>& configs, Config config) {
    if (std::ranges::count(configs, config) == 0) configs.push_back(std::move(config));
}

TuningProblem problem_without_choice(std::string_view name, TuningProblem::Work work) {
    TuningProblem problem{.name = std::string{name}, .key = {{"no_choice", true}}};
    problem.space.add("DEFAULT", {true});
    problem.prepare = [work = std::move(work)](const Config&) { return work; };
    return problem;
}

}  // namespace yoke::kernels
