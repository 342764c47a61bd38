// Listing devices and choosing one.
#include <yoke/device.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "runtime/device/plugins.hpp"
#include "runtime/device/process.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

std::vector<Device> devices_of(const std::vector<std::string>& backends) {
    std::vector<Device> found;
    for (const std::string& name : backends) {
        for (DeviceState& state : load_backend(name).devices) found.push_back(Access::make<Device>(state));
    }
    std::ranges::stable_sort(found, {}, [](const Device& device) {
        return std::tuple{-Access::state(device).priority, device.info().kind};
    });
    return found;
}

bool is_backend(const std::string& name) {
    return std::ranges::find(backend_names(), name) != backend_names().end();
}

/// What YOKE_BACKEND and YOKE_DEVICE ask for.
class Choice {
public:
    Choice() {
        for (const char* variable : {"YOKE_BACKEND", "YOKE_DEVICE"}) {
            const std::string value = environment(variable);
            if (!value.empty()) conditions_.push_back(fmt::format("{}={}", variable, value));
        }
        limit_backend(to_lower(environment("YOKE_BACKEND")));
        device_ = to_lower(environment("YOKE_DEVICE"));
        // Some devices have a colon in their name, so only a backend's name counts as a prefix.
        const std::size_t colon = device_.find(':');
        const std::string prefix{trim(device_.substr(0, colon))};
        if (colon != std::string::npos && is_backend(prefix)) {
            limit_backend(prefix);
            device_ = std::string{trim(device_.substr(colon + 1))};
        }
    }

    [[nodiscard]] std::vector<Device> matches() const {
        std::vector<Device> left = devices_of(backends_);
        if (const std::optional index = parse_number<std::size_t>(device_)) {
            return *index < left.size() ? std::vector{left[*index]} : std::vector<Device>{};
        }
        std::erase_if(left, [&](const Device& device) {
            return to_lower(device.info().name).find(device_) == std::string::npos;
        });
        return left;
    }

    [[nodiscard]] const std::vector<std::string>& conditions() const { return conditions_; }

private:
    void limit_backend(const std::string& wanted) {
        if (!wanted.empty()) std::erase_if(backends_, [&](const std::string& name) { return name != wanted; });
    }

    std::vector<std::string> backends_ = backend_names();
    std::string device_;
    std::vector<std::string> conditions_;
};

std::string inventory() {
    std::string text;
    for (const std::string& name : backend_names()) {
        std::size_t index = 0;
        for (const Device& device : devices_of({name})) {
            text += fmt::format("\n  {}:{} {}", name, index++, device.info().name);
            if (!device.info().unusable_reason.empty()) text += " (unusable: " + device.info().unusable_reason + ")";
        }
        for (const std::string& problem : load_backend(name).problems) text += fmt::format("\n  {}: {}", name, problem);
    }
    return text;
}

}  // namespace

const DeviceInfo& Device::info() const noexcept {
    return state_->info;
}

std::size_t Device::free_memory() const {
    require_unforked();
    const std::size_t total = info().total_memory;
    return state_->driver->free_memory().value_or(total - std::min(total, state_->allocated.load()));
}

std::vector<Device> devices() {
    return devices_of(backend_names());
}

std::vector<BackendStatus> backends() {
    std::vector<BackendStatus> statuses;
    for (const std::string& name : backend_names()) {
        const LoadedBackend& loaded = load_backend(name);
        statuses.push_back({name, loaded.devices.size(), loaded.problems});
    }
    return statuses;
}

Device default_device(const std::function<bool(const DeviceInfo&)>& filter) {
    const Choice choice;
    for (const Device& device : choice.matches()) {
        if (!device.info().unusable_reason.empty() || (filter && !filter(device.info()))) continue;
        log(Level::info, "chose {} on {}", device.info().name, device.info().backend);
        return device;
    }
    std::vector<std::string> conditions = choice.conditions();
    if (filter) conditions.emplace_back("the program's filter");
    fail<NoDevice>("no usable device{}{}. The backends and their devices are:{}", conditions.empty() ? "" : " fits ",
                   join(conditions, " and "), inventory());
}

}  // namespace v2
}  // namespace yoke
