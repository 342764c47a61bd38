#include "runtime/context/queue_progress.hpp"

#include "base/log.hpp"

#include <algorithm>
#include <limits>

namespace yoke::detail {
namespace {

// Forgetting a marker is safe: a later one stands in for it.
constexpr std::size_t markers_kept = 64;

Epoch new_epoch() noexcept {
    static std::atomic<Epoch> latest = 0;
    return ++latest;
}

}  // namespace

QueueProgress::QueueProgress(Health& health, DriverPtr<backend::CommandQueue> queue)
    : health_{health}, queue_{std::move(queue)}, current_{new_epoch()} {}

Epoch QueueProgress::end_epoch() noexcept {
    // The next one is drawn after this one is read, so it is greater, even if another thread ends one meanwhile.
    Epoch epoch = current_.load();
    while (!current_.compare_exchange_weak(epoch, new_epoch())) {
    }
    return epoch;
}

void QueueProgress::note_completed(Epoch epoch) noexcept {
    Epoch known = completed_.load();
    while (known < epoch && !completed_.compare_exchange_weak(known, epoch)) {
    }
}

Marker QueueProgress::mark_locked() {
    // The epoch ends before the event is recorded, so any command that saw this epoch is ahead of the event.
    const Epoch epoch = end_epoch();
    Marker marker{own(health_.call_driver([&] { return queue_->marker(); })), epoch};
    while (!recent_.empty() && (recent_.size() >= markers_kept || passed(recent_.front().epoch))) recent_.pop_front();
    recent_.push_back(marker);
    return marker;
}

Marker QueueProgress::mark() {
    require_unforked();
    const std::scoped_lock lock{mutex_};
    return mark_locked();
}

Marker QueueProgress::marker_after(Epoch epoch) {
    const std::scoped_lock lock{mutex_};
    // A closed queue gets no more markers: if it was adopted, its owner may have destroyed it.
    if (last_ != 0) epoch = std::min(epoch, last_.load());
    if (passed(epoch)) return {};
    const auto found = std::ranges::lower_bound(recent_, epoch, {}, &Marker::epoch);
    return found != recent_.end() ? *found : mark_locked();
}

bool QueueProgress::poll(Epoch epoch) {
    const Marker marker = marker_after(epoch);
    if (marker.event && !health_.call_driver([&] { return marker.event->done(); })) return false;
    note_completed(marker.epoch);
    return true;
}

void QueueProgress::wait(Epoch epoch) {
    try {
        const Marker marker = marker_after(epoch);
        if (marker.event) health_.call_driver([&] { marker.event->wait(); });
        note_completed(marker.epoch);
    } catch (const Error&) {
        let_run_out();
        throw;
    }
}

/// A failed wait does not stop the work, and on OpenCL nor does another queue's fault. Callers go on to free memory.
void QueueProgress::let_run_out() noexcept {
    const std::scoped_lock lock{mutex_};
    const Epoch epoch = end_epoch();
    try {
        if (last_ == 0) {
            queue_->finish();
        } else if (!recent_.empty()) {
            recent_.back().event->wait();
        }
        note_completed(epoch);
    } catch (const std::exception& error) {
        log(Level::debug, "a queue has stopped: {}", error.what());
    }
    if (health_.lost()) note_completed(std::numeric_limits<Epoch>::max());
}

void QueueProgress::finish() {
    const Epoch epoch = end_epoch();
    try {
        health_.call_driver([&] { queue_->finish(); });
    } catch (const Error&) {
        let_run_out();
        throw;
    }
    note_completed(epoch);
}

void QueueProgress::close() noexcept {
    Epoch last = now();
    try {
        // The marker also flushes, so the queue's work runs although nobody can wait for it.
        last = mark().epoch;
    } catch (const std::exception& error) {
        log(Level::warn, "while closing a queue: {}", error.what());
        // With no marker, this is the last chance to learn that its work has ended.
        let_run_out();
    }
    last_ = last;
}

bool QueueProgress::retire() {
    if (last_ == 0 || !poll(last_)) return false;
    const std::scoped_lock lock{mutex_};
    note_completed(std::numeric_limits<Epoch>::max());
    recent_.clear();
    queue_.reset();
    return true;
}

}  // namespace yoke::detail
