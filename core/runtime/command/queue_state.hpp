// What is behind a CommandQueue handle.
#pragma once

#include "base/fail.hpp"
#include "runtime/command/command.hpp"
#include "runtime/command/command_timer.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/context/queue_progress.hpp"

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>

namespace yoke::detail {

class Recorder;
class Track;

/// Counts the commands that no timer saw. It tells the tuner that a candidate has put work on a queue other than the
/// one that it was given.
inline thread_local std::size_t untimed_commands_of_this_thread = 0;

class QueueState {
public:
    /// With a `track`, the driver's queue has times whether or not the user asked for `profiling`.
    QueueState(std::shared_ptr<ContextState> context, DriverPtr<backend::CommandQueue> queue, bool profiling,
               std::shared_ptr<Track> track);
    ~QueueState();
    QueueState(const QueueState&) = delete;
    QueueState& operator=(const QueueState&) = delete;

    [[nodiscard]] const std::shared_ptr<ContextState>& context() const noexcept { return context_; }
    [[nodiscard]] const std::shared_ptr<QueueProgress>& progress() const noexcept { return progress_; }
    [[nodiscard]] bool profiling() const noexcept { return profiling_; }
    [[nodiscard]] CommandTimer& timer() noexcept { return timer_; }

    /// Whether native code has been given the driver's queue, and so may put work on it that Yoke does not see.
    [[nodiscard]] bool shared_natively() const noexcept { return shared_natively_; }
    void share_natively() noexcept { shared_natively_ = true; }

    /// Runs the command, or appends it to the recording that this thread has open on the queue. It is the only way
    /// onto the driver's queue, so lifetimes, the trace, the timer and guard mode miss nothing.
    void submit(const Command& command);

    /// From now on this thread's commands go to the recorder. Other threads' run as usual.
    void start_recording(const std::shared_ptr<Recorder>& recorder);

    /// Destroys the recorder, of which that is the only owner. Any thread may call it.
    void stop_recording(std::shared_ptr<Recorder>& recorder) noexcept;

    /// Null unless the calling thread is recording this queue.
    [[nodiscard]] Recorder* recorder() const noexcept;

    /// Throws InvalidArgument, saying that `what` cannot be recorded, if it would have to be.
    void require_not_recording(std::string_view what) const {
        if (recorder() != nullptr) fail("{} cannot be recorded: do it before or after the recording", what);
    }

    /// The queue's own buffer, which the first call passes to `zero`. Each kernel that uses it must leave it full of
    /// zeros, which spares the next one a command. A recording gets a new one, as it may be replayed on another queue.
    [[nodiscard]] Buffer lasting_zeros(std::size_t bytes, const std::function<void(const Buffer&)>& zero);

private:
    void run(const Command& command);
    void enqueue_timed(const Command& command);

    std::shared_ptr<ContextState> context_;
    std::shared_ptr<QueueProgress> progress_;
    bool profiling_;
    std::atomic<bool> shared_natively_ = false;
    std::atomic<int> recording_threads_ = 0;  // Spares an ordinary launch the thread-local lookup.
    std::shared_ptr<Track> track_;
    CommandTimer timer_;
    std::mutex zeros_mutex_;
    std::optional<Buffer> zeros_;
};

}  // namespace yoke::detail
