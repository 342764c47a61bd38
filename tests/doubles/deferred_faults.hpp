// How a test makes the deferred backend fail, and sees what is left afterwards.
#pragma once

#include <atomic>
#include <cstdint>

namespace yoke::deferred {

struct Faults {
    enum class Kind : std::uint8_t { error, out_of_memory, device_lost };

    /// Each call into the backend counts it down, and the one that takes it to 0 throws.
    std::atomic<std::int64_t> countdown = 0;
    std::atomic<Kind> kind = Kind::error;

    std::atomic<double> seconds_for_each_command = 1;

    std::atomic<int> live_objects = 0;
    std::atomic<int> pending_commands = 0;  ///< Those that a real device could still be running.
    std::atomic<int> uses_after_free = 0;
};

}  // namespace yoke::deferred

extern "C" __attribute__((visibility("default"))) yoke::deferred::Faults yoke_deferred_faults;
