#include "runtime/command/recording/ordering.hpp"

#include <queue>

namespace yoke::detail {
namespace {

// After N writes of one row each, N reads of all rows would need N² edges. So each command adds this much to an
// allowance, and one that overspends it becomes a barrier. That keeps time and memory in proportion to the commands.
constexpr std::int64_t allowance_for_each_command = 32;

constexpr std::size_t most_edges_followed = 64;

}  // namespace

void Ordering::add(std::span<const Touch> touches) {
    allowance_ += allowance_for_each_command;
    std::vector<std::size_t> conflicts;
    for (const Touch& touch : touches) {
        if (!note(touch, conflicts)) return add_barrier();
    }
    std::erase_if(conflicts, [&](std::size_t other) { return other == none || other == size(); });
    std::ranges::sort(conflicts);
    conflicts.erase(std::unique(conflicts.begin(), conflicts.end()), conflicts.end());
    if (conflicts.size() > 1) {
        const std::vector<std::size_t> implied = recent_ancestors(conflicts);
        std::erase_if(conflicts, [&](std::size_t other) { return std::ranges::binary_search(implied, other); });
    }
    if (conflicts.empty() && last_barrier_ != none) conflicts.push_back(last_barrier_);
    append(std::move(conflicts));
}

void Ordering::add_barrier() {
    std::vector<std::size_t> loose_ends;
    for (std::size_t other = last_barrier_ == none ? 0 : last_barrier_; other != size(); ++other) {
        if (!commands_[other].awaited) loose_ends.push_back(other);
    }
    last_barrier_ = size();
    append(std::move(loose_ends));
    stretches_.clear();
    reads_.clear();
}

std::vector<std::size_t> Ordering::recent_ancestors(std::span<const std::size_t> commands) const {
    std::priority_queue<std::size_t> reached;
    std::size_t edges_left = most_edges_followed;
    const auto follow = [&](std::size_t command) {
        const std::vector<std::size_t>& before = predecessors(command);
        for (auto other = before.rbegin(); other != before.rend() && edges_left != 0; ++other, --edges_left)
            reached.push(*other);
    };
    std::for_each(commands.rbegin(), commands.rend(), follow);

    std::vector<std::size_t> ancestors;
    while (!reached.empty()) {
        const std::size_t latest = reached.top();
        reached.pop();
        if (!ancestors.empty() && ancestors.back() == latest) continue;
        ancestors.push_back(latest);
        follow(latest);
    }
    std::ranges::reverse(ancestors);
    return ancestors;
}

/// The stretch that starts at this byte, which is cut from the one before if need be.
Ordering::Stretches::iterator Ordering::cut(std::uintptr_t space, std::uintptr_t at) {
    const auto after = stretches_.upper_bound({space, at});
    return stretches_.try_emplace(after, {space, at},
                                  after == stretches_.begin() ? History{} : std::prev(after)->second);
}

/// Notes a touch by the command that is being added, and whom it must wait for. False if the allowance ran out.
bool Ordering::note(const Touch& touch, std::vector<std::size_t>& conflicts) {
    if (touch.range.begin == touch.range.end) return true;
    const auto conflict_with = [&](std::size_t other) {
        if (allowance_ == 0) return false;
        --allowance_;
        conflicts.push_back(other);
        return true;
    };
    const auto first = cut(touch.range.space, touch.range.begin);
    const auto past = cut(touch.range.space, touch.range.end);
    for (auto stretch = first; stretch != past; ++stretch) {
        History& history = stretch->second;
        if (touch.writes && history.latest_read != none) {
            // The readers have waited for the writer.
            for (std::size_t read = history.latest_read; read != none; read = reads_[read].earlier) {
                if (!conflict_with(reads_[read].reader)) return false;
            }
        } else if (!conflict_with(history.writer)) {
            return false;
        }
        if (touch.writes) continue;
        reads_.push_back({size(), history.latest_read});
        history.latest_read = reads_.size() - 1;
    }
    if (touch.writes) {
        stretches_.erase(std::next(first), past);
        first->second = {.writer = size()};
    }
    return true;
}

void Ordering::append(std::vector<std::size_t> predecessors) {
    for (const std::size_t other : predecessors) commands_[other].awaited = true;
    commands_.push_back({std::move(predecessors)});
}

}  // namespace yoke::detail
