// The queues' part of the timeline. It has no thread: each call writes out what has ended by then.
#pragma once

#include "backend/context.hpp"
#include "runtime/trace/device_clock.hpp"
#include "runtime/trace/trace_file.hpp"

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace yoke::detail {

/// The commands of one profiling queue.
class Track {
public:
    Track(TraceFile& file, DeviceClock& clock, std::string name, const std::string& device);

    struct Work {
        backend::Commands put;
        Activity activity;
    };

    /// Enqueues the work between two markers. Does not wait.
    void enqueue(backend::CommandQueue& queue, Work work);

    /// The same for a whole, whose slice in the timeline has one inside it for each part.
    void enqueue(backend::CommandQueue& queue, std::vector<Work> parts, Activity whole);

    /// Writes out the commands that have ended, and says whether none is left.
    bool write_ended() noexcept;

private:
    struct Pending {
        Activity activity;
        std::shared_ptr<const Anchor> anchor;
        DriverPtr<backend::Event> before;
        DriverPtr<backend::Event> after;
        std::vector<Pending> parts{};
    };

    void enqueue(backend::CommandQueue& queue, Work work, std::vector<Work> parts);
    void write(const Pending& command);

    TraceFile& file_;
    DeviceClock& clock_;
    int id_;
    std::mutex enqueueing_;  // A copy can block in the driver, so this is not the one that other queues take.
    std::mutex mutex_;
    std::string name_;  // Until the first command, so that an unused queue has no track.
    std::deque<Pending> pending_;
    TraceClock::time_point last_end_;
};

/// The tracks of one context.
class Tracks {
public:
    Tracks(TraceFile& file, backend::Context& driver, std::string device)
        : file_{file}, clock_{driver}, device_{std::move(device)} {}

    /// With an empty name the track gets a number.
    [[nodiscard]] std::shared_ptr<Track> open(const std::string& name);

    /// Puts the commands that have ended in the file.
    void flush() noexcept;

private:
    TraceFile& file_;
    DeviceClock clock_;
    std::string device_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<Track>> tracks_;
};

}  // namespace yoke::detail
