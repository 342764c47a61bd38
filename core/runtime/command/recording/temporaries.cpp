#include "runtime/command/recording/temporaries.hpp"

#include "base/access.hpp"
#include "runtime/memory/buffer_state.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

// Temporaries whose commands could run side by side get a buffer each, up to these limits for one size. Past them the
// commands take turns, as a device has no room to run more of them, or larger ones, at once.
constexpr std::size_t most_hosts = 16;
constexpr std::size_t most_host_bytes = std::size_t{64} << 20U;

// The newest few candidates are looked at after each command. A sweep of them all waits for one command for each so
// many.
constexpr std::size_t candidates_for_each_command = 16;

}  // namespace

void Temporaries::note_last_command() {
    const SavedCommand& command = commands_.back();
    for (std::size_t number = 0; number != command.uses().size(); ++number) {
        const MemoryUse& use = command.uses()[number];
        const auto [entry, is_new] = known_.try_emplace(use.resource, Known{spaces_++});
        entry->second.uses.push_back({commands_.size() - 1, number});
        note_use(entry->second, command, number);
        if (is_new && use.buffer != nullptr && !entry->second.keeps_state) candidates_.push_back(use.resource);
    }
    add_to(ordering_, command, [&](std::size_t number) {
        const Stretch& stretch = command.stretch(number);
        return Range{known_.at(command.uses()[number].resource).space, static_cast<std::uintptr_t>(stretch.begin),
                     static_cast<std::uintptr_t>(stretch.end)};
    });
    const bool all_are_due =
        (commands_.size() - commands_at_sweep_) * candidates_for_each_command >= candidates_.size();
    if (all_are_due) commands_at_sweep_ = commands_.size();
    sweep_newest(all_are_due ? candidates_.size() : candidates_for_each_command);
}

void Temporaries::note_use(Known& known, const SavedCommand& command, std::size_t number) {
    const Stretch& touched = command.stretch(number);
    Stretch& written = known.written;
    if (command.is_barrier()) {
        // Its kernel may read before it writes, or keep the pointer.
        known.keeps_state = true;
    } else if (command.uses()[number].effect == Effect::reads) {
        known.keeps_state |= touched.begin < written.begin || touched.end > written.end;
    } else if (written.begin == written.end) {
        written = touched;
    } else if (touched.begin <= written.end && written.begin <= touched.end) {
        written = {std::min(written.begin, touched.begin), std::max(written.end, touched.end)};
    }
}

void Temporaries::sweep_newest(std::size_t count) {
    const auto is_settled = [&](const Resource* candidate) {
        const Known& known = known_.at(candidate);
        const std::shared_ptr<BufferState>& buffer = Access::shared(buffer_of(known.uses));
        // Each use holds one handle.
        const bool has_died = buffer.use_count() == std::ssize(known.uses);
        if (known.keeps_state || !buffer->is_unused_scratch()) return true;
        if (has_died) retire(std::move(known_.extract(candidate).mapped().uses));
        return has_died;
    };
    candidates_.erase(std::remove_if(candidates_.end() - to_int64(count), candidates_.end(), is_settled),
                      candidates_.end());
}

const Buffer& Temporaries::buffer_of(const Uses& uses) const {
    return *commands_[uses.front().command].uses()[uses.front().number].buffer;
}

void Temporaries::retire(Uses uses) {
    const BufferState& buffer = Access::state(buffer_of(uses));
    std::deque<Uses>& hosts = hosts_[guard_mode_ ? buffer.size() : buffer.block()->capacity];
    if (const auto host = find_host(hosts, uses); host != hosts.end()) {
        for (const Use& use : uses) commands_[use.command].rebind(use.number, buffer_of(*host));
        hosts.erase(host);
    }
    hosts.push_back(std::move(uses));
}

std::deque<Temporaries::Uses>::iterator Temporaries::find_host(std::deque<Uses>& hosts, const Uses& guest) const {
    if (hosts.empty()) return hosts.end();
    const std::size_t first = guest.front().command;
    const std::vector<std::size_t> awaited = ordering_.recent_ancestors({&first, 1});
    const auto is_awaited = [&](const Use& use) { return std::ranges::binary_search(awaited, use.command); };
    const auto recent = hosts.end() - to_int64(std::min(hosts.size(), 2 * most_hosts));
    const auto ordered =
        std::find_if(recent, hosts.end(), [&](const Uses& host) { return std::ranges::all_of(host, is_awaited); });
    if (ordered != hosts.end()) return ordered;

    const bool crowded = hosts.size() >= most_hosts || hosts.size() * buffer_of(guest).size() >= most_host_bytes;
    return crowded && hosts.front().back().command < first ? hosts.begin() : hosts.end();
}

}  // namespace yoke::detail
