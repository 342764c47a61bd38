// Whether a context's device still works. Every call into the driver passes through here.
#pragma once

#include "runtime/device/process.hpp"

#include <yoke/error.hpp>

#include <atomic>
#include <mutex>
#include <string>

namespace yoke::detail {

/// After a fault drivers give all sorts of errors, or none, so the first one is kept and repeated.
class Health {
public:
    [[nodiscard]] bool lost() const noexcept { return lost_.load(std::memory_order_acquire); }

    void require() const {
        require_unforked();
        if (lost()) throw DeviceLost{reason_};
    }

    /// Returns what `call` does, unless the device is lost already. If the call finds it lost, that is remembered.
    template <typename Call>
    decltype(auto) call_driver(Call&& call) {
        require();
        try {
            return call();
        } catch (const DeviceLost& error) {
            std::call_once(latch_, [&] {
                reason_ = error.what();
                lost_.store(true, std::memory_order_release);
            });
            throw;
        }
    }

private:
    std::atomic<bool> lost_ = false;
    std::once_flag latch_;
    std::string reason_;
};

}  // namespace yoke::detail
