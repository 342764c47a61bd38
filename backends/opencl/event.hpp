#pragma once

#include "backend/event.hpp"
#include "opencl/api.hpp"

namespace yoke::opencl {

class Event final : public backend::Event {
public:
    explicit Event(cl::Event event) noexcept : event_{std::move(event)} {}

    [[nodiscard]] void* native() const noexcept override { return event_(); }
    void wait() override;
    [[nodiscard]] bool done() override;
    [[nodiscard]] double seconds_since(backend::Event& earlier) override;

    [[nodiscard]] const cl::Event& handle() const noexcept { return event_; }

private:
    [[nodiscard]] cl_long end_nanoseconds();

    cl::Event event_;
};

}  // namespace yoke::opencl
