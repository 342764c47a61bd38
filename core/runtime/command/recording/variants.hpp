// A recording's commands on the replacements that it was last given, so that a ring of arrays is prepared only once.
#pragma once

#include "runtime/command/recording/ready_commands.hpp"
#include "runtime/command/recording/replacement.hpp"

#include <list>
#include <memory>
#include <mutex>

namespace yoke::detail {

class BufferState;

/// It does not keep a replacement alive. Any thread may use it.
class Variants {
public:
    /// `recorded` on other arrays, for as long as the caller holds those. The first call for some arrays prepares
    /// nothing, as they may never come again.
    [[nodiscard]] std::shared_ptr<const ReadyCommands> get(const ReadyCommands& recorded, const Ordering& ordering,
                                                           std::span<const Redirection> redirections,
                                                           QueueState& queue);

private:
    struct WeakRedirection {
        [[nodiscard]] bool is(const Redirection& other) const noexcept;

        std::weak_ptr<BufferState> from;
        Stretch stretch;
        std::weak_ptr<BufferState> to;
        std::int64_t shift;
    };

    struct Variant {
        std::vector<WeakRedirection> redirections;
        std::shared_ptr<const ReadyCommands> prepared{};
    };

    std::mutex mutex_;
    std::list<Variant> variants_;  // The most recently used first.
};

}  // namespace yoke::detail
