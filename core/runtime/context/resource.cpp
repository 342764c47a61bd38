#include "runtime/context/resource.hpp"

#include <algorithm>
#include <exception>
#include <utility>

namespace yoke::detail {

Resource::Resource() {
    uses_.reserve(4);
}

Resource::Use& Resource::use_by(const std::shared_ptr<QueueProgress>& progress) {
    const auto found = std::ranges::find(uses_, progress, &Use::progress);
    if (found != uses_.end()) return *found;
    std::erase_if(uses_, [](const Use& use) { return use.progress->passed(use.last); });
    return uses_.emplace_back(Use{progress});
}

void Resource::order_after_earlier_owners(const std::shared_ptr<QueueProgress>& progress) {
    const std::scoped_lock lock{mutex_};
    Use& own = use_by(progress);
    bool pending = false;
    for (const Use& use : uses_) {
        if (use.progress->passed(use.inherited)) continue;
        pending = true;
        if (own.ordered || &use == &own) continue;
        if (const Marker marker = use.progress->marker_after(use.inherited); marker.event) {
            progress->queue().wait_for(*marker.event);
        }
    }
    own.ordered = true;
    if (!pending) inherited_.store(false, std::memory_order_release);
}

void Resource::record_new_use(const std::shared_ptr<QueueProgress>& progress) {
    const std::scoped_lock lock{mutex_};
    Use& use = use_by(progress);
    use.last = progress->now();
    latest_.store(use.last, std::memory_order_release);
}

void Resource::change_owner() noexcept {
    const std::scoped_lock lock{mutex_};
    latest_.store(0, std::memory_order_relaxed);
    // A queue that the last owner used has waited for the owners before, so it stands in for them all.
    const bool used =
        std::ranges::any_of(uses_, [](const Use& use) { return use.ordered && use.last > use.inherited; });
    std::erase_if(uses_, [&](const Use& use) {
        return use.progress->passed(use.last) || (used && !use.ordered && use.last == use.inherited);
    });
    for (Use& use : uses_) {
        use.inherited = use.last;
        use.ordered = false;
    }
    inherited_.store(!uses_.empty(), std::memory_order_release);
}

std::size_t Resource::pending_queues() const noexcept {
    const std::scoped_lock lock{mutex_};
    return static_cast<std::size_t>(
        std::ranges::count_if(uses_, [](const Use& use) { return !use.progress->passed(use.last); }));
}

Resource::Uses Resource::uses() const {
    const std::scoped_lock lock{mutex_};
    return {uses_};
}

bool Resource::Uses::poll() const {
    return std::ranges::all_of(each, [](const Use& use) { return use.progress->poll(use.last); });
}

void Resource::wait() const {
    std::exception_ptr failure;
    for (const Use& use : uses().each) {
        try {
            use.progress->wait(use.last);
        } catch (const Error&) {
            // The caller may be about to free it, so the other queues are waited for too.
            failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
}

void Resource::wait_for_earlier_owners() const {
    for (const Use& use : uses().each) use.progress->wait(use.inherited);
}

}  // namespace yoke::detail
