// What is behind a Context handle.
#pragma once

#include "backend/context.hpp"
#include "device/plugins.hpp"
#include "fft/plans.hpp"
#include "memory/pool.hpp"
#include "runtime/graveyard.hpp"
#include "runtime/health.hpp"
#include "runtime/kernel_memo.hpp"
#include "runtime/timeline.hpp"

#include <yoke/program.hpp>

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace yoke {
inline namespace v2 {
namespace detail {

class Guard;
class Tracks;

/// Nothing that it owns may hold a handle to it, or it would never die.
class ContextState {
public:
    ContextState(DeviceState& device, void* native);
    ~ContextState();
    ContextState(const ContextState&) = delete;
    ContextState& operator=(const ContextState&) = delete;

    [[nodiscard]] DeviceState& device() const noexcept { return device_; }
    [[nodiscard]] const DeviceInfo& info() const noexcept { return device_.info; }
    [[nodiscard]] backend::Shortfalls shortfalls() const noexcept { return device_.driver->shortfalls(); }
    [[nodiscard]] Health& health() noexcept { return health_; }
    [[nodiscard]] backend::Context& driver() const noexcept { return *driver_; }
    [[nodiscard]] Graveyard& graveyard() noexcept { return graveyard_; }
    [[nodiscard]] FftPlans& fft_plans() noexcept { return fft_plans_; }

    /// Null unless YOKE_CHECK, and YOKE_TRACE, ask for them.
    [[nodiscard]] Guard* guard() const noexcept { return guard_.get(); }
    [[nodiscard]] Tracks* tracks() const noexcept { return tracks_.get(); }

    /// Throws InvalidArgument for `Memory::host`.
    [[nodiscard]] Pool& pool(Memory memory);

    [[nodiscard]] std::shared_ptr<Timeline> open_timeline(DriverPtr<backend::CommandQueue> queue);

    /// Those of all queues that may have work pending.
    [[nodiscard]] std::vector<std::shared_ptr<Timeline>> timelines();

    /// Waits for the work on every queue. A failure is logged, as this runs in destructors.
    void drain() noexcept;

    /// Frees what is dead and no longer used.
    void collect_dead();

    /// The same, and what the pools hold past their limits. Brings the trace up to date.
    void collect();

    /// Frees all that is dead, the FFT plans and Yoke's own kernels, waiting for its work.
    void trim();

    [[nodiscard]] KernelMemo& users_kernels() noexcept { return users_kernels_; }
    [[nodiscard]] KernelMemo& own_kernels() noexcept { return own_kernels_; }

private:
    DeviceState& device_;
    Health health_;
    DriverPtr<backend::Context> driver_;
    std::unique_ptr<Guard> guard_;
    std::unique_ptr<Tracks> tracks_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<Timeline>> timelines_;
    Graveyard graveyard_;
    FftPlans fft_plans_{*this};
    std::map<Memory, Pool> pools_;
    KernelMemo users_kernels_;
    KernelMemo own_kernels_;
};

/// A new context, or one round `native`. Throws NoDevice if the device is unusable.
std::shared_ptr<ContextState> open_context(DeviceState& device, void* native);

}  // namespace detail
}  // namespace v2
}  // namespace yoke
