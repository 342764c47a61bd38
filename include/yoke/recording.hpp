// Work that is checked once, and then enqueued many times at little cost.
#pragma once

#include <yoke/api.hpp>
#include <yoke/queue.hpp>

#include <functional>

namespace yoke {
inline namespace v2 {

namespace detail {
class RecordingState;
}

/// A run of launches, copies and zeroings. It keeps their arrays, textures and kernels alive, and has its own copy of
/// their other arguments. It may be dropped while replays are queued.
class YOKE_API Recording {
public:
    /// Calls `work`, and records, without running it, what this thread enqueues on `queue` meanwhile. Does not wait.
    /// Within `work`, a call on `queue` that waits, uses events or bypasses Yoke throws InvalidArgument.
    /// Throws what `work` does.
    Recording(const CommandQueue& queue, const std::function<void()>& work);

    /// Enqueues the commands, in order, on any queue of the same context. Does not wait.
    /// Throws InvalidArgument for another context's queue, or if host access to one of the arrays is open.
    void replay(const CommandQueue& queue) const;

private:
    detail::Shared<detail::RecordingState> state_;
};

}  // namespace v2
}  // namespace yoke
