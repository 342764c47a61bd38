#include "runtime/memory/pool.hpp"

#include "base/fail.hpp"
#include "base/rounding.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/context/live_contexts.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "runtime/memory/host_memory.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace yoke::detail {
namespace {

// With this many blocks of one size waiting on work, waiting for the oldest is better than allocating another.
constexpr std::size_t max_busy_device_blocks = 3;
constexpr std::size_t max_busy_host_blocks = 16;

constexpr std::ptrdiff_t blocks_searched = 16;

/// Sixteen sizes to each doubling, so that similar requests share blocks and waste at most a sixteenth.
std::size_t size_class(std::size_t bytes) {
    const std::size_t step = std::max<std::size_t>(std::bit_floor(bytes) / 16, 512);
    return round_up(bytes, step);
}

}  // namespace

Pool::Pool(ContextState& context, Memory memory)
    : context_{context},
      memory_{memory},
      enabled_{context.settings().pooling},
      largest_block_{std::min(context.info().limits.allocation,
                              memory == Memory::pinned ? physical_memory() : context.info().total_memory)},
      idle_limit_{default_idle_limit()} {}

Pool::~Pool() {
    if (memory_ != Memory::pinned) context_.device().allocated -= usage_.idle;
}

std::size_t Pool::default_idle_limit() const {
    if (!enabled_) return 0;
    return memory_ == Memory::device ? context_.info().total_memory / 4 : std::size_t{1} << 30U;
}

std::unique_ptr<Block> Pool::acquire(std::size_t bytes) {
    context_.health().require();
    if (bytes > largest_block_) {
        fail<OutOfMemory>("cannot allocate {} bytes of {} memory: {} allows at most {} in one buffer", bytes,
                          name(memory_), context_.info().name, largest_block_);
    }
    const std::size_t capacity = enabled_ ? std::min(size_class(bytes), largest_block_) : bytes;
    std::unique_ptr<Block> block = enabled_ ? reuse(capacity) : nullptr;
    // When memory was short, a block was made of just the size that was asked for.
    if (!block && capacity != bytes) block = reuse(bytes);
    if (block) return block;

    try {
        std::size_t size = fit_within_limit(capacity, bytes);
        make_with_room(context_, [&] { block = allocate(std::exchange(size, bytes)); });
    } catch (const OutOfMemory& error) {
        fail<OutOfMemory>("cannot allocate {} bytes of {} memory on {}, with {} in use in this context: {}", bytes,
                          name(memory_), context_.info().name, usage().in_use, error.what());
    }
    return block;
}

/// No other pool can help with this one's limit, so it alone is trimmed. Returns the size to allocate.
std::size_t Pool::fit_within_limit(std::size_t capacity, std::size_t bytes) {
    std::unique_lock lock{mutex_};
    if (usage_.in_use + usage_.idle + capacity <= total_limit_) return capacity;
    require_within_limit(usage_.in_use + bytes);
    const std::size_t size = usage_.in_use + capacity <= total_limit_ ? capacity : bytes;
    lock.unlock();
    trim();
    return size;
}

void Pool::require_within_limit(std::size_t total) const {
    if (total > total_limit_) fail<OutOfMemory>("the pool's limit is {} bytes", total_limit_);
}

std::unique_ptr<Block> Pool::reuse(std::size_t capacity) {
    std::unique_lock lock{mutex_};
    const auto found = shelves_.find(capacity);
    if (found == shelves_.end()) return nullptr;
    Shelf& shelf = found->second;
    const bool device_only = memory_ == Memory::device;

    // A thread that used a block on one queue will probably use the next one there too, which needs no wait.
    const auto is_ready = [&](const Idle& idle) {
        const bool same_thread = device_only && idle.released_by == std::this_thread::get_id();
        return idle.block->pending_queues() <= (same_thread ? 1U : 0U);
    };
    const auto searched_end = shelf.rbegin() + std::min(blocks_searched, std::ssize(shelf));
    if (const auto ready = std::find_if(shelf.rbegin(), searched_end, is_ready); ready != searched_end) {
        return take(shelf, std::prev(ready.base()));
    }

    const bool crowded = shelf.size() >= (device_only ? max_busy_device_blocks : max_busy_host_blocks);
    if (!crowded) return take_oldest_if_ended(capacity, lock);
    std::unique_ptr<Block> block = take(shelf, shelf.begin());
    lock.unlock();
    try {
        if (!device_only) block->wait();
    } catch (const Error&) {
        release(std::move(block));
        throw;
    }
    return block;
}

std::unique_ptr<Block> Pool::take(Shelf& shelf, const Shelf::iterator& position) {
    std::unique_ptr<Block> block = std::move(position->block);
    shelf.erase(position);
    if (shelf.empty()) shelves_.erase(block->capacity);
    usage_.idle -= block->capacity;
    usage_.in_use += block->capacity;
    return block;
}

/// Asking the driver can stall behind a full queue, and `release` must not, so the lock is let go meanwhile.
std::unique_ptr<Block> Pool::take_oldest_if_ended(std::size_t capacity, std::unique_lock<std::mutex>& lock) {
    std::optional<std::uint64_t> ended;
    for (auto found = shelves_.find(capacity); found != shelves_.end(); found = shelves_.find(capacity)) {
        Shelf& shelf = found->second;
        if (shelf.front().serial == ended) return take(shelf, shelf.begin());
        ended = shelf.front().serial;
        const Resource::Uses uses = shelf.front().block->uses();
        lock.unlock();
        if (!uses.poll()) break;
        lock.lock();
    }
    return nullptr;
}

std::unique_ptr<Block> Pool::allocate(std::size_t capacity) {
    auto block = std::make_unique<Block>();
    block->capacity = capacity;
    std::unique_lock lock{mutex_};
    require_within_limit(usage_.in_use + usage_.idle + capacity);
    // A CPU device, like Linux itself, grants more than there is, and the process is killed when it is touched.
    const bool pinned = memory_ == Memory::pinned;
    const std::size_t held = pinned ? usage_.in_use + usage_.idle : context_.device().allocated.load();
    if (const std::size_t total = pinned ? physical_memory() : context_.info().total_memory; held + capacity > total) {
        fail<OutOfMemory>("{} of the {} bytes there are have been allocated", held, total);
    }
    // Counted first, so that threads cannot pass the limit together while the driver works.
    usage_.in_use += capacity;
    lock.unlock();
    try {
        block->driver =
            own(context_.health().call_driver([&] { return context_.driver().allocate(memory_, capacity); }));
    } catch (...) {
        lock.lock();
        usage_.in_use -= capacity;
        throw;
    }
    if (memory_ != Memory::pinned) context_.device().allocated += capacity;
    lock.lock();
    usage_.peak = std::max(usage_.peak, usage_.in_use + usage_.idle);
    ++usage_.blocks;
    ++usage_.driver_allocations;
    return block;
}

void Pool::release(std::unique_ptr<Block> block) noexcept {
    if (!may_clean_up()) return;
    block->change_owner();
    const std::size_t capacity = block->capacity;
    const std::scoped_lock lock{mutex_};
    shelves_[capacity].push_back({std::move(block), std::this_thread::get_id(), releases_++});
    usage_.in_use -= capacity;
    usage_.idle += capacity;
}

std::unique_ptr<Block> Pool::take_to_free(bool only_excess) {
    std::unique_lock lock{mutex_};
    if (usage_.idle <= (only_excess ? idle_limit_ : 0)) return nullptr;
    const auto age = [](const auto& entry) { return entry.second.front().serial; };
    Shelf& oldest = std::ranges::min_element(shelves_, {}, age)->second;
    return only_excess ? take_oldest_if_ended(oldest.front().block->capacity, lock) : take(oldest, oldest.begin());
}

void Pool::free(std::unique_ptr<Block> block) {
    try {
        block->wait();
    } catch (const Error&) {
        release(std::move(block));
        throw;
    }
    const std::size_t capacity = block->capacity;
    block.reset();
    if (memory_ != Memory::pinned) context_.device().allocated -= capacity;
    const std::scoped_lock lock{mutex_};
    usage_.in_use -= capacity;
    --usage_.blocks;
}

void Pool::shed() {
    while (std::unique_ptr<Block> block = take_to_free(true)) free(std::move(block));
}

void Pool::trim() {
    while (std::unique_ptr<Block> block = take_to_free(false)) free(std::move(block));
}

PoolUsage Pool::usage() const {
    const std::scoped_lock lock{mutex_};
    return usage_;
}

void Pool::limit(const PoolLimits& limits) {
    {
        const std::scoped_lock lock{mutex_};
        total_limit_ = limits.total.value_or(SIZE_MAX);
        idle_limit_ = enabled_ ? std::min(limits.idle.value_or(default_idle_limit()), total_limit_) : 0;
    }
    shed();
}

}  // namespace yoke::detail
