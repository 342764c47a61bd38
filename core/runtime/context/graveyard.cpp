#include "runtime/context/graveyard.hpp"

#include "base/log.hpp"

#include <utility>

namespace yoke::detail {

void Graveyard::bury(std::unique_ptr<Resource> resource) noexcept {
    if (!may_clean_up()) return;
    const std::scoped_lock lock{mutex_};
    buried_.push_back(std::move(resource));
}

std::vector<std::unique_ptr<Resource>> Graveyard::take_all() {
    const std::scoped_lock lock{mutex_};
    return std::exchange(buried_, {});
}

void Graveyard::collect() {
    Keepers keepers;
    const std::unique_lock sweeping{sweeping_, std::try_to_lock};
    if (!sweeping) return;
    for (std::unique_ptr<Resource>& resource : take_all()) {
        bool ended = false;
        try {
            ended = resource->uses().poll();
        } catch (const Error& error) {
            log(Level::warn, "cannot tell whether work has ended: {}", error.what());
        }
        if (ended) {
            keepers.push_back(std::move(resource->keeper));
        } else {
            bury(std::move(resource));
        }
    }
}

void Graveyard::clear() {
    // Destroying one resource can bury another, as a symbol does its program.
    for (bool found = true; found;) {
        Keepers keepers;
        const std::scoped_lock sweeping{sweeping_};
        for (const std::unique_ptr<Resource>& resource : take_all()) {
            try {
                resource->wait();
            } catch (const Error& error) {
                log(Level::warn, "cannot wait for work to end: {}", error.what());
            }
            keepers.push_back(std::move(resource->keeper));
        }
        found = !keepers.empty();
    }
}

}  // namespace yoke::detail
