#include "support/builtin_call.hpp"

#include "runtime/program/own_kernels.hpp"
#include "support/choices.hpp"

#include <algorithm>
#include <utility>

namespace yoke::kernels {
namespace {

thread_local std::shared_ptr<const BuiltinCall>* wanted_call = nullptr;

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

bool BuiltinCall::on_cpu() const noexcept {
    return detail::prefers_long_loops(device());
}

Kernel BuiltinCall::compile(const std::string& entry, std::string_view text, const Config& config, std::int64_t group,
                            Defines defines) const {
    defines.merge(config.defines());
    return context_.compile(text, {.name = entry + ".kernel", .defines = std::move(defines), .sub_groups = group > 1})
        .kernel(entry);
}

TuningProblem BuiltinCall::describe(std::int64_t largest_group) const {
    const std::vector<Config> all = configs(largest_group);
    return {.name = std::string{name_},
            .source = std::string{source_},
            .key = key(),
            .space = space_of(all),
            .default_config = all.front()};
}

BuiltinCall::Chosen BuiltinCall::choose() const {
    std::shared_ptr<const Choice> choice;
    const Kernel kernel = detail::build_to_fit(device().limits, [&](std::int64_t largest_group) {
        const Choices::Key which{&device(), name_, largest_group, key()};
        choice = Choices::instance().find(which);
        if (!choice) {
            const TuningProblem problem = describe(largest_group);
            const std::optional<Config> stored = find_tuned(context_, problem);
            const auto build_stored = [&] {
                return detail::own_kernel(context_, Choices::text_of(which, *stored) + specialisation(),
                                          [&] { return build(*stored); });
            };
            const bool fits = stored && detail::build_if_it_fits(device(), build_stored);
            choice = Choices::instance().keep(which, fits ? *stored : *problem.default_config);
        }
        return detail::own_kernel(context_, choice->text + specialisation(), [&] { return build(choice->config); });
    });
    return {std::move(choice), kernel};
}

void BuiltinCall::run(const CommandQueue& queue) const {
    const Chosen chosen = choose();
    enqueue(queue, chosen.choice->config, chosen.kernel);
}

TuningProblem BuiltinCall::problem(const std::shared_ptr<const BuiltinCall>& call) {
    // Only a compiled kernel shows how large a work-group the space may have.
    const Choices::Key which{&call->device(), call->name_, call->choose().choice->largest_group, call->key()};
    // So that the next call looks for the winner, here and after each candidate.
    Choices::instance().forget(which);
    TuningProblem problem = call->describe(which.largest_group);
    problem.prepare = [call, which](const Config& config) {
        Choices::instance().forget(which);
        return
            [call, config, kernel = call->build(config)](CommandQueue& queue) { call->enqueue(queue, config, kernel); };
    };
    call->add_outputs(problem);
    return problem;
}

void BuiltinCall::run_tunable(const CommandQueue& queue, const std::shared_ptr<const BuiltinCall>& call) {
    if (wanted_call != nullptr && !*wanted_call) *wanted_call = call;
    call->run(queue);
}

std::shared_ptr<const BuiltinCall> BuiltinCall::first_tunable_in(const std::function<void()>& work) {
    std::shared_ptr<const BuiltinCall> first;
    auto* const outer = std::exchange(wanted_call, &first);
    try {
        work();
    } catch (...) {
        wanted_call = outer;
        throw;
    }
    wanted_call = outer;
    return first;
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
