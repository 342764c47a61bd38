// What is behind an Event handle.
#pragma once

#include "runtime/context/context_state.hpp"
#include "runtime/context/queue_progress.hpp"

#include <memory>

namespace yoke::detail {

struct EventState {
    std::shared_ptr<ContextState> context;
    std::shared_ptr<QueueProgress> progress;  ///< Null for an adopted event.
    Marker marker;
    bool timed = false;

    void note_complete() const noexcept {
        if (progress) progress->note_completed(marker.epoch);
    }
};

}  // namespace yoke::detail
