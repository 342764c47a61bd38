#include "runtime/trace/tracks.hpp"

#include "base/log.hpp"

#include <algorithm>
#include <atomic>

namespace yoke::detail {
namespace {

// The host's tracks go by their threads' ids, which Linux keeps below this.
constexpr int first_id = 1 << 22;

std::atomic<int> tracks_opened = 0;

}  // namespace

Track::Track(TraceFile& file, DeviceClock& clock, std::string name, const std::string& device)
    : file_{file}, clock_{clock}, id_{first_id + ++tracks_opened}, name_{std::move(name)} {
    if (name_.empty()) name_ = fmt::format("queue {} on {}", id_ - first_id, device);
}

void Track::enqueue(backend::CommandQueue& queue, Work work) {
    enqueue(queue, std::move(work), {});
}

void Track::enqueue(backend::CommandQueue& queue, std::vector<Work> parts, Activity whole) {
    enqueue(queue, {[](backend::CommandQueue& /*queue*/) {}, std::move(whole)}, std::move(parts));
}

void Track::enqueue(backend::CommandQueue& queue, Work work, std::vector<Work> parts) {
    Pending pending{std::move(work.activity), clock_.recent_anchor(), {}, {}};
    {
        const std::scoped_lock in_order{enqueueing_};
        pending.before = own(queue.marker());
        work.put(queue);
        for (Work& part : parts) {
            DriverPtr<backend::Event> before = own(queue.marker());
            part.put(queue);
            pending.parts.push_back({std::move(part.activity), pending.anchor, std::move(before), own(queue.marker())});
        }
        pending.after = own(queue.marker());
        const std::scoped_lock lock{mutex_};
        pending_.push_back(std::move(pending));
    }
    write_ended();
}

bool Track::write_ended() noexcept {
    const std::scoped_lock lock{mutex_};
    try {
        for (; !pending_.empty() && pending_.front().after->done(); pending_.pop_front()) write(pending_.front());
    } catch (const std::exception& error) {
        // The program meets a fault where it would without the trace.
        log(Level::warn, "the trace lacks {} commands: {}", pending_.size(), error.what());
        pending_.clear();
    }
    return pending_.empty();
}

void Track::write(const Pending& command) {
    if (!name_.empty()) file_.name_track(id_, std::exchange(name_, {}));
    const std::chrono::duration<double> length{std::max(command.after->seconds_since(*command.before), 0.0)};
    // Two anchors can disagree slightly, and viewers drop slices that overlap on one track.
    const TraceClock::time_point start = std::max(command.anchor->time_of(*command.before), last_end_);
    last_end_ = start;
    for (const Pending& part : command.parts) write(part);
    last_end_ = std::max(last_end_, start + std::chrono::round<TraceClock::duration>(length));
    file_.add(id_, command.activity, start, last_end_);
}

std::shared_ptr<Track> Tracks::open(const std::string& name) {
    flush();
    const std::scoped_lock lock{mutex_};
    return tracks_.emplace_back(std::make_shared<Track>(file_, clock_, name, device_));
}

void Tracks::flush() noexcept {
    const std::scoped_lock lock{mutex_};
    std::erase_if(tracks_, [](const std::shared_ptr<Track>& track) {
        const bool closed = track.use_count() == 1;
        return track->write_ended() && closed;
    });
    file_.flush();
}

}  // namespace yoke::detail
