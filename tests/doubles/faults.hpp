// How a test makes a stand-in backend fail, and sees what is left afterwards.
#pragma once

#include <yoke/error.hpp>

#include <atomic>
#include <cstdint>
#include <string>

namespace yoke::doubles {

struct Faults {
    enum class Kind : std::uint8_t { error, out_of_memory, device_lost };

    /// Each call into the backend counts it down, and the one that takes it to 0 throws.
    std::atomic<std::int64_t> countdown = 0;
    std::atomic<Kind> kind = Kind::error;

    /// A backend starts with this every call that a driver could fail.
    void may_fail(const std::string& call) {
        if (--countdown != 0) return;
        const std::string message = call + " failed on purpose";
        if (kind == Kind::device_lost) throw DeviceLost{message};
        if (kind == Kind::out_of_memory) throw OutOfMemory{message};
        throw Error{message};
    }

    // Only the deferred backend has the rest.
    std::atomic<double> seconds_for_each_command = 1;

    std::atomic<int> live_objects = 0;
    std::atomic<int> pending_commands = 0;  ///< Those that a real device could still be running.
    std::atomic<int> uses_after_free = 0;
};

}  // namespace yoke::doubles

extern "C" __attribute__((visibility("default"))) yoke::doubles::Faults yoke_faults;
