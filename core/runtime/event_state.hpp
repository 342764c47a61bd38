// What is behind an Event handle.
#pragma once

#include "runtime/context_state.hpp"
#include "runtime/timeline.hpp"

#include <memory>

namespace yoke {
inline namespace v2 {
namespace detail {

struct EventState {
    std::shared_ptr<ContextState> context;
    std::shared_ptr<Timeline> timeline;  ///< Null for an adopted event.
    Marker marker;
    bool timed = false;

    void note_complete() const noexcept {
        if (timeline) timeline->note_completed(marker.epoch);
    }
};

}  // namespace detail
}  // namespace v2
}  // namespace yoke
