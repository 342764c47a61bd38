// Drivers cannot be called in a forked child, nor once they have shut down at exit.
#pragma once

#include <yoke/api.hpp>

#include "backend/interface.hpp"

#include <atomic>
#include <cstdint>
#include <memory>

namespace yoke::detail {

enum class ProcessStage : std::uint8_t { running, exiting, forked };

inline std::atomic<ProcessStage> process_stage = ProcessStage::running;

/// From now on a child of this process counts as forked. Call it before starting a driver.
void watch_for_fork();

[[noreturn]] void fail_in_forked_child();

inline void require_unforked() {
    if (process_stage.load(std::memory_order_relaxed) == ProcessStage::forked) fail_in_forked_child();
}

/// Whether a destructor may call the driver, or take a lock that another thread could have held at a fork.
inline bool may_clean_up() noexcept {
    return process_stage.load(std::memory_order_relaxed) == ProcessStage::running;
}

/// Leaves the object to the operating system when the driver can no longer be called.
struct DriverDeleter {
    void operator()(backend::Interface* object) const noexcept;
};

template <typename T>
using DriverPtr = std::unique_ptr<T, DriverDeleter>;

template <typename T>
DriverPtr<T> own(std::unique_ptr<T> object) noexcept {
    return DriverPtr<T>{object.release()};
}

}  // namespace yoke::detail
