#pragma once

#include "backend/interface.hpp"

namespace yoke::backend {

/// A marker in a queue.
class Event : public Interface {
public:
    virtual void wait() = 0;
    [[nodiscard]] virtual bool done() = 0;

    /// Both events are complete, and come from profiling queues of one context.
    [[nodiscard]] virtual double seconds_since(Event& earlier) = 0;
};

}  // namespace yoke::backend
