// What is behind an Event handle.
#pragma once

#include "runtime/context_state.hpp"
#include "runtime/timeline.hpp"

#include <memory>

namespace yoke::inline v1::detail {

struct EventState {
    std::shared_ptr<ContextState> context;
    std::shared_ptr<Timeline> timeline;
    Marker marker;
    bool timed = false;
};

}  // namespace yoke::inline v1::detail
