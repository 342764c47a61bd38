#include "runtime/graveyard.hpp"

#include "support/log.hpp"

#include <utility>

namespace yoke::inline v1::detail {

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
    const std::unique_lock sweeping{sweeping_, std::try_to_lock};
    if (!sweeping) return;
    for (std::unique_ptr<Resource>& resource : take_all()) {
        bool ended = false;
        try {
            ended = resource->uses().poll();
        } catch (const Error& error) {
            log(Level::warn, "cannot tell whether work has ended: {}", error.what());
        }
        if (!ended) bury(std::move(resource));
    }
}

void Graveyard::clear() {
    const std::scoped_lock sweeping{sweeping_};
    // Destroying one resource can bury another, as a symbol does its program.
    for (auto batch = take_all(); !batch.empty(); batch = take_all()) {
        for (const std::unique_ptr<Resource>& resource : batch) {
            try {
                resource->wait();
            } catch (const Error& error) {
                log(Level::warn, "cannot wait for work to end: {}", error.what());
            }
        }
        batch.clear();
    }
}

}  // namespace yoke::inline v1::detail
