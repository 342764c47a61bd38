#include "runtime/context_state.hpp"

#include "backend/fail.hpp"
#include "guard/guard.hpp"
#include "support/log.hpp"
#include "trace/tracks.hpp"

#include <algorithm>

namespace yoke {
inline namespace v2 {
namespace detail {

ContextState::ContextState(DeviceState& device, void* native)
    : device_{device}, driver_{own(device.driver->create_context(native))} {
    for (const Memory memory : {Memory::device, Memory::shared, Memory::mapped, Memory::pinned})
        pools_.try_emplace(memory, *this, memory);
    if (guard_mode_wanted()) guard_ = std::make_unique<Guard>(*this);
    if (TraceFile* file = TraceFile::instance()) tracks_ = std::make_unique<Tracks>(*file, *driver_, info().name);
}

ContextState::~ContextState() {
    if (!may_clean_up()) return;
    drain();
    users_kernels_.clear();
    own_kernels_.clear();
    fft_plans_.clear();
    graveyard_.clear();
}

Pool& ContextState::pool(Memory memory) {
    require_unforked();
    const auto found = pools_.find(memory);
    if (found == pools_.end()) fail("ordinary host memory has no pool");
    return found->second;
}

std::shared_ptr<Timeline> ContextState::open_timeline(DriverPtr<backend::CommandQueue> queue) {
    auto timeline = std::make_shared<Timeline>(health_, std::move(queue));
    std::vector<std::shared_ptr<Timeline>> retired;
    for (std::shared_ptr<Timeline>& other : timelines()) {
        if (other->retire()) retired.push_back(std::move(other));
    }
    const std::scoped_lock lock{mutex_};
    std::erase_if(timelines_, [&](const auto& other) { return std::ranges::find(retired, other) != retired.end(); });
    timelines_.push_back(timeline);
    return timeline;
}

std::vector<std::shared_ptr<Timeline>> ContextState::timelines() {
    const std::scoped_lock lock{mutex_};
    return timelines_;
}

void ContextState::drain() noexcept {
    for (const std::shared_ptr<Timeline>& timeline : timelines()) {
        try {
            timeline->wait(timeline->now());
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
    for (auto& [memory, pool] : pools_) pool.shed();
}

void ContextState::trim() {
    health_.require();
    own_kernels_.clear();
    fft_plans_.clear();
    graveyard_.clear();
    for (auto& [memory, pool] : pools_) pool.trim();
}

}  // namespace detail
}  // namespace v2
}  // namespace yoke
