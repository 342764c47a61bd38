#include "runtime/context/context_state.hpp"

#include "base/fail.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "runtime/trace/tracks.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

ContextSettings read_settings() {
    const std::string pool = to_lower(environment("YOKE_POOL"));
    if (pool != "off" && pool != "on" && !pool.empty()) fail("YOKE_POOL is '{}', not on or off", pool);
    const std::string check = environment("YOKE_CHECK");
    if (check != "1" && check != "0" && !check.empty()) fail("YOKE_CHECK is '{}', not 0 or 1", check);
    return {.guard_mode = check == "1", .pooling = pool != "off"};
}

}  // namespace

ContextState::ContextState(DeviceState& device, void* native)
    : device_{device}, settings_{read_settings()}, driver_{own(device.driver->create_context(native))} {
    if (TraceFile* file = TraceFile::instance()) tracks_ = std::make_unique<Tracks>(*file, *driver_, info().name);
    if (const std::int64_t rounds = info().limits.loop_rounds; rounds != INT64_MAX)
        log(Level::warn, "{} ends a kernel's loops after {} rounds, with no error", info().name, rounds);
}

ContextState::~ContextState() {
    if (!may_clean_up()) return;
    drain();
    // What a tenant has cached may need that tenant to be freed, as an FFT plan needs its library.
    tenants_.tell(&Tenant::drop_caches);
    graveyard_.clear();
    tenants_.evict();
    graveyard_.clear();
}

void ContextState::Tenants::evict() noexcept {
    for (std::atomic<Tenant*>& room : rooms) delete room.exchange(nullptr);
}

void ContextState::Tenants::tell(void (Tenant::*what)()) {
    for (const std::atomic<Tenant*>& room : rooms) {
        if (Tenant* const tenant = room.load(std::memory_order_acquire)) (tenant->*what)();
    }
}

std::size_t ContextState::next_room() noexcept {
    static std::atomic<std::size_t> taken = 0;
    return taken++;
}

/// If two threads make a tenant at once, the later one's is dropped.
Tenant& ContextState::admit(std::size_t room, std::unique_ptr<Tenant> tenant) noexcept {
    Tenant* earlier = nullptr;
    return tenants_.rooms[room].compare_exchange_strong(earlier, tenant.get()) ? *tenant.release() : *earlier;
}

std::shared_ptr<QueueProgress> ContextState::follow_queue(DriverPtr<backend::CommandQueue> queue) {
    auto progress = std::make_shared<QueueProgress>(health_, std::move(queue));
    std::vector<std::shared_ptr<QueueProgress>> retired;
    for (std::shared_ptr<QueueProgress>& other : all_progress()) {
        if (other->retire()) retired.push_back(std::move(other));
    }
    const std::scoped_lock lock{mutex_};
    std::erase_if(all_progress_, [&](const auto& other) { return std::ranges::find(retired, other) != retired.end(); });
    all_progress_.push_back(progress);
    return progress;
}

std::vector<std::shared_ptr<QueueProgress>> ContextState::all_progress() {
    const std::scoped_lock lock{mutex_};
    return all_progress_;
}

void ContextState::drain() noexcept {
    for (const std::shared_ptr<QueueProgress>& progress : all_progress()) {
        try {
            progress->wait(progress->now());
        } catch (const std::exception& error) {
            log(Level::warn, "while waiting for a context's last work: {}", error.what());
        }
    }
    if (tracks_) tracks_->flush();
}

void ContextState::collect_dead() {
    health_.require();
    graveyard_.collect();
}

void ContextState::collect() {
    if (tracks_) tracks_->flush();
    graveyard_.collect();
    tenants_.tell(&Tenant::free_excess);
}

void ContextState::trim() {
    health_.require();
    tenants_.tell(&Tenant::drop_caches);
    graveyard_.clear();
    tenants_.tell(&Tenant::free_all_idle);
}

}  // namespace yoke::detail
