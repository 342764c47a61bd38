// Resources whose handles have died, until their work has ended.
#pragma once

#include "runtime/resource.hpp"

#include <memory>
#include <mutex>
#include <vector>

namespace yoke::inline v1::detail {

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
    std::vector<std::unique_ptr<Resource>> take_all();

    std::recursive_mutex sweeping_;  // Held while some are out of `buried_`. An owner's deleter may call Yoke.
    std::mutex mutex_;
    std::vector<std::unique_ptr<Resource>> buried_;
};

}  // namespace yoke::inline v1::detail
