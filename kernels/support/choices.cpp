#include "support/choices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace yoke::kernels {

bool Choices::Key::operator<(const Key& other) const {
    if (const auto order =
            std::tie(device, name, largest_group) <=> std::tie(other.device, other.name, other.largest_group);
        std::is_neq(order))
        return std::is_lt(order);
    // One built-in's classes have the same names, in the same order.
    const auto value = [](const Config::Entry& entry) -> const Value::Variant& { return entry.second.variant(); };
    return std::ranges::lexicographical_compare(shape_class, other.shape_class, {}, value, value);
}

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

std::string Choices::text_of(const Key& key, const Config& config) {
    return fmt::format("{} {} {} ", key.name, key.shape_class.to_string(), config.to_string());
}

std::shared_ptr<const Choice> Choices::keep(const Key& key, const Config& config) {
    const std::string text = text_of(key, config);
    const std::scoped_lock lock{mutex_};
    return choices_.try_emplace(key, std::shared_ptr<const Choice>{new Choice{config, text, key.largest_group}})
        .first->second;
}

void Choices::forget(const Key& key) {
    const std::scoped_lock lock{mutex_};
    if (const auto forgotten = choices_.extract(key)) forgotten.mapped()->outdated = true;
}

}  // namespace yoke::kernels
