// Where a resource waits between the death of its last handle and the end of the work that uses it.
#pragma once

#include "runtime/context/resource.hpp"

#include <memory>
#include <mutex>
#include <vector>

namespace yoke::detail {

/// Freeing can stall on any running kernel, so it happens in calls that may wait anyway, never in a destructor.
/// Whatever makes a resource collects first, so that a loop which never finishes a queue still frees its old ones.
class Graveyard {
public:
    void bury(std::unique_ptr<Resource> resource) noexcept;

    /// Destroys those whose work has ended, unless another thread is already doing so.
    void collect();

    /// Waits for, and destroys, all of them.
    void clear();

private:
    /// Destroyed after the lock is let go, because a user's deleter may take locks of its own, or call Yoke.
    using Keepers = std::vector<std::shared_ptr<void>>;

    std::vector<std::unique_ptr<Resource>> take_all();

    std::mutex sweeping_;  // Held while some are out of `buried_`, so that `clear` misses none.
    std::mutex mutex_;
    std::vector<std::unique_ptr<Resource>> buried_;
};

}  // namespace yoke::detail
