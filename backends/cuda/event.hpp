#pragma once

#include "backend/event.hpp"
#include "cuda/driver.hpp"

namespace yoke::cuda {

class Event final : public backend::Event {
public:
    /// The context must be current.
    Event(CUcontext context, bool timed);
    ~Event() override;

    void wait() override;
    [[nodiscard]] bool done() override;
    [[nodiscard]] double seconds_since(backend::Event& earlier) override;

    [[nodiscard]] CUevent handle() const noexcept { return event_; }

private:
    CUcontext context_;
    CUevent event_ = nullptr;
};

}  // namespace yoke::cuda
