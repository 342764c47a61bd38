#include "runtime/command/recording/variants.hpp"

#include "base/access.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

constexpr std::size_t most_variants = 64;

Buffer without_owning(const Buffer& buffer) {
    return Access::make<Buffer>(std::shared_ptr<BufferState>{std::shared_ptr<void>{}, &Access::state(buffer)});
}

}  // namespace

bool Variants::WeakRedirection::is(const Redirection& other) const noexcept {
    const auto same = [](const std::weak_ptr<BufferState>& weak, const Buffer& buffer) {
        return !weak.owner_before(Access::shared(buffer)) && !Access::shared(buffer).owner_before(weak);
    };
    return same(to, other.to) && shift == other.shift && same(from, other.from) && stretch == other.stretch;
}

std::shared_ptr<const ReadyCommands> Variants::get(const ReadyCommands& recorded, const Ordering& ordering,
                                                   std::span<const Redirection> redirections, QueueState& queue) {
    std::unique_lock lock{mutex_};
    const auto find = [&] {
        return std::ranges::find_if(variants_, [&](const Variant& variant) {
            return std::ranges::equal(variant.redirections, redirections, &WeakRedirection::is);
        });
    };
    const auto found = find();
    const bool seen_before = found != variants_.end();
    if (seen_before) variants_.splice(variants_.begin(), variants_, found);
    if (seen_before && found->prepared) return found->prepared;
    lock.unlock();

    Variant variant;
    std::vector<Redirection> unowned{redirections.begin(), redirections.end()};
    for (Redirection& each : unowned) {
        variant.redirections.push_back({Access::shared(each.from), each.stretch, Access::shared(each.to), each.shift});
        each.to = without_owning(each.to);
    }
    queue.context()->collect_dead();
    const auto commands = std::make_shared<ReadyCommands>(queue.context(), redirected(recorded.saved(), unowned));
    if (seen_before) {
        commands->prepare(ordering, queue.progress()->queue());
        variant.prepared = commands;
    }

    lock.lock();
    if (const auto stale = find(); stale != variants_.end()) variants_.erase(stale);
    variants_.push_front(std::move(variant));
    if (variants_.size() > most_variants) variants_.pop_back();
    return commands;
}

}  // namespace yoke::detail
