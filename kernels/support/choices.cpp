#include "support/choices.hpp"

namespace yoke::inline v1::kernels {

Choices& Choices::instance() {
    // Never destroyed, because a built-in may run in a static destructor.
    static auto* const choices = new Choices;
    return *choices;
}

std::shared_ptr<const Choice> Choices::find(const Key& key) {
    const std::scoped_lock lock{mutex_};
    const auto found = choices_.find(key);
    return found != choices_.end() ? found->second : nullptr;
}

std::shared_ptr<const Choice> Choices::keep(const Key& key, const Config& config) {
    const std::scoped_lock lock{mutex_};
    return choices_[key] = std::make_shared<const Choice>(Choice{config, config.to_string()});
}

void Choices::forget(const Key& key) {
    const std::scoped_lock lock{mutex_};
    choices_.erase(key);
}

}  // namespace yoke::inline v1::kernels
