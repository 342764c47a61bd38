#include <yoke/buffer.hpp>

#include "backend/fail.hpp"
#include "memory/buffer_state.hpp"
#include "memory/host_memory.hpp"
#include "support/access.hpp"

namespace yoke::inline v1 {
namespace detail {

std::string_view name(Memory memory) noexcept {
    switch (memory) {
        case Memory::device: return "device";
        case Memory::pinned: return "pinned";
        case Memory::host: break;
    }
    return "ordinary host";
}

BufferState::BufferState(std::shared_ptr<ContextState> context, std::size_t size, Memory memory)
    : context_{std::move(context)}, pool_{&context_->pool(memory)}, size_{size}, memory_{memory} {
    // Drivers refuse an empty allocation.
    if (size != 0) block_ = pool_->acquire(size);
}

BufferState::BufferState(std::shared_ptr<ContextState> context, std::unique_ptr<Block> block, Memory memory)
    : context_{std::move(context)}, block_{std::move(block)}, size_{block_->capacity}, memory_{memory} {}

BufferState::BufferState(std::shared_ptr<std::byte> bytes, std::size_t size, bool writable)
    : ordinary_{std::move(bytes)}, size_{size}, memory_{Memory::host}, writable_{writable} {}

BufferState::~BufferState() {
    if (!block_) return;
    if (pool_ != nullptr) {
        pool_->release(std::move(block_));
    } else {
        context_->graveyard().bury(std::move(block_));
    }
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

}  // namespace detail

using namespace detail;

Buffer::Buffer(const Context& context, std::size_t bytes, Memory memory)
    : state_{memory == Memory::host ? Access::shared(host_buffer(bytes))
                                    : std::make_shared<BufferState>(Access::shared(context), bytes, memory)} {}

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
    return {state_->host(), size()};
}

}  // namespace yoke::inline v1
