// Work that is checked once, and then enqueued many times at little cost.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/queue.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace yoke {
inline namespace v2 {

namespace detail {
class Recorder;
class RecordingState;
}  // namespace detail

struct RecordingOptions {
    /// Promises that your kernels touch only the memory in their arguments, only read what they declare `const`, and
    /// keep nothing in a temporary from one replay to the next. They may then run beside other commands, and their
    /// temporaries may share memory. Otherwise each waits for all before it, and holds all after it.
    bool trust_arguments = false;
};

/// A run of launches, copies, zeroings and FFTs. It keeps their arrays, textures and kernels alive, and has its own
/// copy of their other arguments. It may be dropped while replays are queued.
class YOKE_API Recording {
public:
    /// An array to use in place of a recorded one, with the same dtype, shape and strides.
    struct Replacement {
        Array recorded;
        Array replacement;
    };

    /// Calls `work`, and records, without running it, what this thread enqueues on `queue` meanwhile. Does not wait.
    /// Within `work`, a call on `queue` that waits, uses events or bypasses Yoke throws InvalidArgument.
    /// Throws what `work` does.
    Recording(const CommandQueue& queue, const std::function<void()>& work, const RecordingOptions& options = {});

    /// Enqueues the commands on any queue of the same context. Those that share no memory may run side by side; the
    /// results are those of running them in order. Does not wait.
    /// Throws InvalidArgument for another context's queue, or if host access to one of the arrays is open.
    void replay(const CommandQueue& queue) const;

    /// The same on other arrays, for this replay only. Views of a recorded array follow it.
    /// Also throws InvalidArgument for a replacement that does not fit, or that would make two arrays overlap of which
    /// one is written.
    void replay(const CommandQueue& queue, const std::vector<Replacement>& replacements) const;

    /// A drawing for Graphviz's `dot`: a box for each command, and an arrow from each that it waits for.
    [[nodiscard]] std::string to_graphviz() const;

private:
    friend detail::Access;
    explicit Recording(std::shared_ptr<detail::RecordingState> state) noexcept : state_{std::move(state)} {}

    detail::Shared<detail::RecordingState> state_;
};

/// A recording that is still being made, for work that is not one function. It records what this thread enqueues on a
/// queue, under the same rules, until it is closed. Destroying it sooner drops the commands.
class YOKE_API OpenRecording {
public:
    /// Throws InvalidArgument if this thread is already making a recording.
    explicit OpenRecording(const CommandQueue& queue, const RecordingOptions& options = {});
    ~OpenRecording();
    OpenRecording(const OpenRecording&) = delete;
    OpenRecording& operator=(const OpenRecording&) = delete;

    /// Throws InvalidArgument on another thread than the one that opened it, or if it is closed already.
    [[nodiscard]] Recording close();

private:
    CommandQueue queue_;
    std::shared_ptr<detail::Recorder> recorder_;
};

}  // namespace v2
}  // namespace yoke
