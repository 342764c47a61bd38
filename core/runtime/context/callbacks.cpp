// Drivers skip their own callbacks after a fault, and forbid most calls within them. So one thread polls instead.
#include "runtime/context/callbacks.hpp"

#include "base/fail.hpp"
#include "base/log.hpp"
#include "base/thread.hpp"
#include "runtime/context/backoff.hpp"
#include "runtime/device/process.hpp"

#include <yoke/event.hpp>

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>

namespace yoke::detail {
namespace {

struct Watch {
    Event event;
    std::function<void(std::exception_ptr)> callback;
    std::exception_ptr error{};
};

class Watcher {
public:
    static Watcher& instance() {
        static auto* const watcher = new Watcher;
        return *watcher;
    }

    void add(Watch watch) {
        std::call_once(started_, [this] { start_background_thread("yoke-callbacks", [this] { run(); }); });
        {
            const std::scoped_lock lock{mutex_};
            arrived_.push_back(std::move(watch));
        }
        wake_.notify_one();
    }

    /// Returns whether any event is still watched.
    bool pass() {
        const std::scoped_lock passing{passing_};
        if (stopped_) return false;
        {
            const std::scoped_lock lock{mutex_};
            watched_.splice(watched_.end(), arrived_);
        }
        for (const Watch& watch : take_finished()) call(watch);
        return !watched_.empty();
    }

    void stop() {
        stopped_ = true;
        const std::scoped_lock wait_for_the_pass{passing_};
    }

private:
    void run() {
        for (Backoff backoff; !stopped_;) {
            const bool watching = pass();
            std::unique_lock lock{mutex_};
            const auto has_news = [this] { return !arrived_.empty(); };
            if (!watching) wake_.wait(lock, has_news);
            if (wake_.wait_for(lock, backoff.next(), has_news)) backoff = {};
        }
    }

    /// Polling the newest first means that no event is seen to finish before an earlier one of its queue.
    std::list<Watch> take_finished() {
        std::list<Watch> finished;
        for (auto next = watched_.end(); next != watched_.begin();) {
            const auto watch = std::prev(next);
            if (has_finished(*watch)) {
                finished.splice(finished.begin(), watched_, watch);
            } else {
                next = watch;
            }
        }
        return finished;
    }

    static bool has_finished(Watch& watch) {
        try {
            return watch.event.done();
        } catch (const std::exception&) {
            watch.error = std::current_exception();
            return true;
        }
    }

    static void call(const Watch& watch) {
        try {
            watch.callback(watch.error);
        } catch (const std::exception& error) {
            log(Level::error, "an event's callback threw: {}", error.what());
        } catch (...) {
            log(Level::error, "an event's callback threw");
        }
    }

    std::once_flag started_;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::list<Watch> arrived_;
    std::list<Watch> watched_;      // Guarded by `passing_`.
    std::recursive_mutex passing_;  // Recursive, as a callback may call exit.
    std::atomic<bool> stopped_ = false;
};

}  // namespace

void run_due_callbacks() noexcept {
    Watcher::instance().pass();
}

void stop_callbacks() noexcept {
    Watcher::instance().stop();
}

}  // namespace yoke::detail

namespace yoke {
inline namespace v2 {

void Event::on_complete(std::function<void(std::exception_ptr)> callback) const {
    detail::require_unforked();
    if (!callback) fail("an event's callback cannot be empty");
    detail::Watcher::instance().add({*this, std::move(callback)});
}

}  // namespace v2
}  // namespace yoke
