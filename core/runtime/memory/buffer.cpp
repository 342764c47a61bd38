#include <yoke/buffer.hpp>
#include <yoke/context.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/log.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "runtime/memory/guard.hpp"
#include "runtime/memory/host_memory.hpp"

namespace yoke::detail {
namespace {

void require_support(const DeviceInfo& device, Memory memory) {
    if (memory == Memory::shared && device.capabilities.shared_memory == SharedMemory::none) {
        fail<Unsupported>("{} has no shared virtual memory that the host can use while kernels run", device.name);
    }
    if (memory == Memory::mapped && device.mapped_memory().kind == MappedMemory::Kind::none) {
        fail<Unsupported>("{} has no mapped memory: {}", device.name, device.mapped_memory().reason);
    }
}

}  // namespace

std::string_view name(Memory memory) noexcept {
    switch (memory) {
        case Memory::device: return "device";
        case Memory::shared: return "shared";
        case Memory::mapped: return "mapped";
        case Memory::pinned: return "pinned";
        case Memory::host: break;
    }
    return "ordinary host";
}

BufferState::BufferState(std::shared_ptr<ContextState> context, std::size_t size, Memory memory)
    : context_{std::move(context)}, pool_{&Pools::of(*context_, memory)}, size_{size}, memory_{memory} {
    require_support(context_->info(), memory);
    // Drivers refuse an empty allocation.
    if (size == 0) {
        context_->health().require();
        return;
    }
    Guard* const guard = Guard::of(*context_);
    block_ = guard != nullptr ? guard->acquire(memory, size) : pool_->acquire(size);
}

BufferState::BufferState(std::shared_ptr<ContextState> context, std::unique_ptr<Block> block, Memory memory)
    : context_{std::move(context)}, block_{std::move(block)}, size_{block_->capacity}, memory_{memory} {}

BufferState::BufferState(std::shared_ptr<std::byte> bytes, std::size_t size, bool writable)
    : ordinary_{std::move(bytes)}, size_{size}, memory_{Memory::host}, writable_{writable} {}

BufferState::~BufferState() {
    if (!block_ || !may_clean_up()) return;
    try {
        record_native_uses();
        // The caller is free to release memory that has no owner as soon as this returns.
        if (pool_ == nullptr && !block_->keeper) block_->wait();
    } catch (const std::exception& error) {
        log(Level::warn, "while dropping a buffer: {}", error.what());
    }
    if (pool_ != nullptr) {
        pool_->release(std::move(block_));
    } else if (block_->keeper) {
        context_->graveyard().bury(std::move(block_));
    }
}

void BufferState::record_native_uses() const {
    if (!shared_natively_) return;
    for (const std::shared_ptr<QueueProgress>& progress : context_->all_progress()) block_->record_use(progress);
}

void BufferState::wait() const {
    if (!block_) return;
    context_->health().require();
    record_native_uses();
    block_->wait();
}

void BufferState::hold_back(QueueProgress& queue) const {
    if (!block_) return;
    record_native_uses();
    for (const Resource::Use& use : block_->uses().each) {
        if (use.progress.get() == &queue) continue;
        if (const Marker marker = use.progress->marker_after(use.last); marker.event)
            queue.queue().wait_for(*marker.event);
    }
}

void BufferState::share_natively() {
    context_->health().require();
    if (shared_natively_) return;
    block_->wait_for_earlier_owners();
    shared_natively_ = true;
}

Buffer unpooled_buffer(std::shared_ptr<ContextState> context, DriverPtr<backend::Buffer> driver, std::size_t size,
                       Memory memory, std::shared_ptr<void> owner) {
    auto block = std::make_unique<Block>();
    block->keeper = std::move(owner);
    block->driver = std::move(driver);
    block->capacity = size;
    return Access::make<Buffer>(std::make_shared<BufferState>(std::move(context), std::move(block), memory));
}

backend::Location location_of(const BufferState& buffer) {
    if (!on_device(buffer.memory())) return {nullptr, reinterpret_cast<std::uintptr_t>(buffer.host())};
    return buffer.block()->driver->location();
}

std::optional<std::int64_t> distance_between(const Buffer& from, const Buffer& to) {
    if (from == to) return 0;
    if (from.size() == 0 || to.size() == 0 || on_device(from.memory()) != on_device(to.memory())) return std::nullopt;
    const backend::Location first = location_of(Access::state(from));
    const backend::Location second = location_of(Access::state(to));
    if (first.space != second.space || first.offset + from.size() <= second.offset ||
        second.offset + to.size() <= first.offset) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(second.offset - first.offset);
}

Buffer host_buffer(std::size_t size) {
    return Access::make<Buffer>(std::make_shared<BufferState>(allocate_host(size), size, true));
}

Buffer borrowed_buffer(const void* start, std::size_t size, bool writable) {
    // `writable` takes over from const.
    auto* bytes = static_cast<std::byte*>(const_cast<void*>(start));
    const std::shared_ptr<std::byte> unowned{std::shared_ptr<void>{}, bytes};
    return Access::make<Buffer>(std::make_shared<BufferState>(unowned, size, writable));
}

}  // namespace yoke::detail

namespace yoke {
inline namespace v2 {

using namespace detail;

std::size_t Buffer::size() const noexcept {
    return state_->size();
}

Memory Buffer::memory() const noexcept {
    return state_->memory();
}

std::size_t Buffer::alignment() const noexcept {
    return state_->block() != nullptr ? state_->block()->driver->alignment() : backend::vector_alignment;
}

Context Buffer::context() const {
    if (!state_->context()) fail("ordinary host memory belongs to no context");
    return Access::make<Context>(state_->context());
}

std::span<std::byte> Buffer::host() const {
    if (memory() == Memory::device) fail("the host cannot address device memory: copy it with get");
    if (memory() == Memory::shared) fail("the host can address shared memory only through host_access");
    return {state_->host(), size()};
}

}  // namespace v2
}  // namespace yoke
