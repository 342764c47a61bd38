// Which commands of a run must wait for which, given the bytes that each reads and writes.
#pragma once

#include <yoke/api.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace yoke::detail {

/// The bytes from `begin` up to `end` of an address space. Those of different spaces are never the same.
struct Range {
    std::uintptr_t space = 0;
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;

    [[nodiscard]] bool overlaps(const Range& other) const noexcept {
        return space == other.space && std::max(begin, other.begin) < std::min(end, other.end);
    }
    [[nodiscard]] bool contains(const Range& other) const noexcept {
        return space == other.space && begin <= other.begin && other.end <= end;
    }
};

/// Commands are numbered from 0, as they are added. Any order in which each follows its predecessors gives the results
/// of running them in turn.
class Ordering {
public:
    struct Touch {
        Range range;
        bool writes = false;
    };

    /// A command waits for an earlier one if one of them writes a byte that the other touches.
    void add(std::span<const Touch> touches);

    /// A command that waits for all before it, and holds all after it.
    void add_barrier();

    [[nodiscard]] std::size_t size() const noexcept { return commands_.size(); }

    /// Those that it waits for directly, in order. One that another of them already waits for is usually left out.
    [[nodiscard]] const std::vector<std::size_t>& predecessors(std::size_t command) const {
        return commands_[command].predecessors;
    }

    /// The latest few that any of these wait for, directly or not, in order.
    [[nodiscard]] std::vector<std::size_t> recent_ancestors(std::span<const std::size_t> commands) const;

private:
    static constexpr std::size_t none = SIZE_MAX;

    struct Node {
        std::vector<std::size_t> predecessors;
        bool awaited = false;
    };

    /// What has happened to a stretch of bytes since the last barrier.
    struct History {
        std::size_t writer = none;
        std::size_t latest_read = none;  ///< In `reads_`, if there has been one since that write.
    };

    /// A link in a list, so that the two parts of a stretch that is cut can share what came before.
    struct Read {
        std::size_t reader;
        std::size_t earlier;
    };

    using Stretches = std::map<std::pair<std::uintptr_t, std::uintptr_t>, History>;

    Stretches::iterator cut(std::uintptr_t space, std::uintptr_t at);
    [[nodiscard]] bool note(const Touch& touch, std::vector<std::size_t>& conflicts);
    void append(std::vector<std::size_t> predecessors);

    std::vector<Node> commands_;
    Stretches stretches_;  // By space and first byte. Each reaches to the next.
    std::vector<Read> reads_;
    std::size_t last_barrier_ = none;
    std::int64_t allowance_ = 1024;  // The stretches and reads that may still be looked at.
};

}  // namespace yoke::detail
