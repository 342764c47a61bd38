#pragma once

#include "backend/event.hpp"
#include "cuda/driver.hpp"

namespace yoke::cuda {

class Event final : public backend::Event {
public:
    /// The context must be current.
    Event(CUcontext context, bool timed);

    /// The event stays the caller's.
    Event(CUcontext context, CUevent adopted) noexcept : context_{context}, event_{adopted}, owned_{false} {}

    ~Event() override;

    [[nodiscard]] void* native() const noexcept override { return event_; }
    void wait() override;
    [[nodiscard]] bool done() override;
    [[nodiscard]] double seconds_since(backend::Event& earlier) override;

    [[nodiscard]] CUevent handle() const noexcept { return event_; }

private:
    CUcontext context_;
    CUevent event_ = nullptr;
    bool owned_ = true;
};

}  // namespace yoke::cuda
