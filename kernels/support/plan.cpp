#include "support/plan.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace yoke::inline v1::kernels {
namespace {

struct Choice {
    Config config;
    std::string text;
};

/// Lets the store be read once for each device and class of shapes.
class Choices {
public:
    using Key = std::pair<const DeviceInfo*, std::string>;

    /// Never destroyed, because a built-in may run in a static destructor.
    static Choices& instance() {
        static auto* const choices = new Choices;
        return *choices;
    }

    std::shared_ptr<const Choice> find(const Key& key) {
        const std::scoped_lock lock{mutex_};
        const auto found = choices_.find(key);
        return found != choices_.end() ? found->second : nullptr;
    }

    std::shared_ptr<const Choice> keep(const Key& key, const Config& config) {
        const std::scoped_lock lock{mutex_};
        return choices_[key] = std::make_shared<const Choice>(Choice{config, config.to_string()});
    }

    void forget(const Key& key) {
        const std::scoped_lock lock{mutex_};
        choices_.erase(key);
    }

private:
    std::mutex mutex_;
    std::map<Key, std::shared_ptr<const Choice>> choices_;
};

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

std::string Plan::shape_class() const {
    return std::string{name_}.append(" ").append(key().to_string());
}

TuningProblem Plan::describe() const {
    const std::vector<Config> all = configs();
    return {.name = std::string{name_},
            .source = std::string{source_},
            .key = key(),
            .space = space_of(all),
            .default_config = all.front()};
}

void Plan::run(const CommandQueue& queue) const {
    Choices::Key key{&device(), shape_class()};
    std::shared_ptr<const Choice> choice = Choices::instance().find(key);
    if (!choice) {
        const TuningProblem problem = describe();
        choice = Choices::instance().keep(key, find_tuned(context_, problem).value_or(*problem.default_config));
    }
    const std::string& code = key.second.append(" ").append(choice->text).append(" ").append(specialisation());
    enqueue(queue, choice->config, context_.memoize(code, [&] { return build(choice->config); }));
}

TuningProblem Plan::problem(const std::shared_ptr<const Plan>& plan) {
    TuningProblem problem = plan->describe();
    problem.prepare = [plan](const Config& config) {
        // So that the next call looks for the winner.
        Choices::instance().forget({&plan->device(), plan->shape_class()});
        return
            [plan, config, kernel = plan->build(config)](CommandQueue& queue) { plan->enqueue(queue, config, kernel); };
    };
    return problem;
}

}  // namespace yoke::inline v1::kernels
