// A device's times on the host's clock.
#pragma once

#include "backend/context.hpp"
#include "runtime/device/process.hpp"
#include "runtime/trace/trace_file.hpp"

#include <memory>
#include <mutex>

namespace yoke::detail {

/// A complete event whose time on the host's clock is known.
struct Anchor {
    DriverPtr<backend::Event> event;
    TraceClock::time_point time;

    /// Of another complete event.
    [[nodiscard]] TraceClock::time_point time_of(backend::Event& other) const;
};

/// Renews its anchor as time goes by, because the clocks drift apart, and CUDA gives intervals in single precision.
class DeviceClock {
public:
    explicit DeviceClock(backend::Context& driver);

    /// Never waits for any work.
    [[nodiscard]] std::shared_ptr<const Anchor> recent_anchor();

private:
    void start_probe();
    void adopt_probe();

    DriverPtr<backend::CommandQueue> queue_;  // Has nothing but probes, so they complete at once.
    std::mutex mutex_;
    std::shared_ptr<const Anchor> anchor_;
    DriverPtr<backend::Event> probe_;
    TraceClock::time_point probe_started_;
};

}  // namespace yoke::detail
