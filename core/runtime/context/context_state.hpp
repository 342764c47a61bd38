// What is behind a Context handle.
#pragma once

#include "backend/context.hpp"
#include "runtime/context/graveyard.hpp"
#include "runtime/context/health.hpp"
#include "runtime/context/queue_progress.hpp"
#include "runtime/context/tenant.hpp"
#include "runtime/device/plugins.hpp"

#include <array>
#include <atomic>
#include <concepts>
#include <memory>
#include <mutex>
#include <vector>

namespace yoke::detail {

class Tracks;

/// What the environment asked for when the context was made.
struct ContextSettings {
    bool guard_mode = false;
    bool pooling = true;
};

/// Nothing that it owns may hold a handle to it, or it would never die.
class ContextState {
public:
    ContextState(DeviceState& device, void* native);
    ~ContextState();
    ContextState(const ContextState&) = delete;
    ContextState& operator=(const ContextState&) = delete;

    [[nodiscard]] DeviceState& device() const noexcept { return device_; }
    [[nodiscard]] const DeviceInfo& info() const noexcept { return device_.info; }
    [[nodiscard]] const ContextSettings& settings() const noexcept { return settings_; }
    [[nodiscard]] backend::Shortfalls shortfalls() const noexcept { return device_.driver->shortfalls(); }
    [[nodiscard]] Health& health() noexcept { return health_; }
    [[nodiscard]] backend::Context& driver() const noexcept { return *driver_; }
    [[nodiscard]] Graveyard& graveyard() noexcept { return graveyard_; }

    /// Null unless YOKE_TRACE asks for a trace.
    [[nodiscard]] Tracks* tracks() const noexcept { return tracks_.get(); }

    /// This context's one `T`, which the first call makes as `T{context}`. Later calls take no lock.
    template <std::derived_from<Tenant> T>
    [[nodiscard]] T& tenant() {
        static const std::size_t room = next_room();
        Tenant* const present = tenants_.rooms.at(room).load(std::memory_order_acquire);
        return static_cast<T&>(present != nullptr ? *present : admit(room, std::make_unique<T>(*this)));
    }

    /// Takes a new queue into the context's care.
    [[nodiscard]] std::shared_ptr<QueueProgress> follow_queue(DriverPtr<backend::CommandQueue> queue);

    /// That of every queue which may have work pending.
    [[nodiscard]] std::vector<std::shared_ptr<QueueProgress>> all_progress();

    /// Waits for the work on every queue. A failure is logged, as this runs in destructors.
    void drain() noexcept;

    /// Frees what is dead and no longer used.
    void collect_dead();

    /// The same, and idle memory past its limits. Brings the trace up to date.
    void collect();

    /// Frees all that is dead, idle, or can be made again, waiting for its work.
    void trim();

private:
    /// Owns the tenants. Each type of tenant has the same room in every context.
    struct Tenants {
        ~Tenants() { evict(); }
        void evict() noexcept;
        void tell(void (Tenant::*what)());

        std::array<std::atomic<Tenant*>, 16> rooms{};
    };

    static std::size_t next_room() noexcept;
    Tenant& admit(std::size_t room, std::unique_ptr<Tenant> tenant) noexcept;

    DeviceState& device_;
    ContextSettings settings_;
    Health health_;
    DriverPtr<backend::Context> driver_;
    std::unique_ptr<Tracks> tracks_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<QueueProgress>> all_progress_;
    Graveyard graveyard_;
    Tenants tenants_;
};

/// A new context, or one round `native`. Throws NoDevice if the device is unusable.
std::shared_ptr<ContextState> open_context(DeviceState& device, void* native);

}  // namespace yoke::detail
