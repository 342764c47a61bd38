// A point in a queue's work.
#pragma once

#include <yoke/api.hpp>

#include <cstdint>
#include <exception>
#include <functional>

namespace yoke {
inline namespace v2 {

namespace detail {
struct EventState;
}

/// How a thread spends a wait.
enum class Wait : std::uint8_t {
    spin,   ///< The driver's own wait, which returns soonest and may keep a core busy.
    sleep,  ///< Leaves the core free, and returns up to about a millisecond late.
};

/// Made by `CommandQueue::marker`; complete when all the work before it is.
class YOKE_API Event {
public:
    /// Waits until the event is complete. Throws DeviceLost.
    void wait(Wait how = Wait::spin) const;

    /// The same, but gives up after so many seconds. Returns whether the event is complete.
    [[nodiscard]] bool wait_at_most(double seconds, Wait how = Wait::spin) const;

    /// Whether the event is complete. Does not wait. Throws DeviceLost.
    [[nodiscard]] bool done() const;

    /// Calls `callback` once, on a thread of Yoke's: with null when the event completes, or with the DeviceLost if the
    /// device fails first. Does not wait. The callback may use Yoke, but holds up other callbacks while it runs.
    void on_complete(std::function<void(std::exception_ptr)> callback) const;

    /// Device time from `earlier` to this event. Waits for both.
    /// Throws InvalidArgument unless both come from profiling queues of one context.
    [[nodiscard]] double seconds_since(const Event& earlier) const;

    /// `later.seconds_since(*this)`.
    [[nodiscard]] double seconds_till(const Event& later) const { return later.seconds_since(*this); }

private:
    friend detail::Access;
    explicit Event(std::shared_ptr<detail::EventState> state) noexcept : state_{std::move(state)} {}

    detail::Shared<detail::EventState> state_;
};

}  // namespace v2
}  // namespace yoke
