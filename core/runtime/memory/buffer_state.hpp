// What is behind a Buffer handle.
#pragma once

#include "runtime/context/context_state.hpp"
#include "runtime/memory/pool.hpp"

#include <yoke/buffer.hpp>

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

namespace yoke::detail {

std::string_view name(Memory memory) noexcept;

constexpr bool on_device(Memory memory) noexcept {
    return memory != Memory::pinned && memory != Memory::host;
}

class BufferState {
public:
    /// Memory from the context's pool.
    BufferState(std::shared_ptr<ContextState> context, std::size_t size, Memory memory);

    /// Memory from elsewhere.
    BufferState(std::shared_ptr<ContextState> context, std::unique_ptr<Block> block, Memory memory);

    /// Ordinary host memory.
    BufferState(std::shared_ptr<std::byte> bytes, std::size_t size, bool writable);

    ~BufferState();
    BufferState(const BufferState&) = delete;
    BufferState& operator=(const BufferState&) = delete;

    /// Null for ordinary host memory.
    [[nodiscard]] const std::shared_ptr<ContextState>& context() const noexcept { return context_; }

    /// Null for ordinary host memory, and for an empty buffer.
    [[nodiscard]] Block* block() const noexcept { return block_.get(); }

    [[nodiscard]] std::byte* host() const noexcept { return block_ ? block_->driver->host() : ordinary_.get(); }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] Memory memory() const noexcept { return memory_; }
    [[nodiscard]] bool writable() const noexcept { return writable_; }

    /// Whether it is device memory from the pool that neither a queue nor native code has touched, and so holds
    /// nothing.
    [[nodiscard]] bool is_unused_scratch() const noexcept {
        return memory_ == Memory::device && pool_ != nullptr && !shared_natively_ && !block_->used_by_owner();
    }

    /// Waits for all work on the memory, on every queue.
    void wait() const;

    /// Makes a queue wait for it instead.
    void hold_back(QueueProgress& queue) const;

    /// Readies the memory for native code, whose commands may from now on be on any of the context's queues.
    void share_natively();

    /// How many host accesses to shared memory are open. It changes only under the mutex.
    [[nodiscard]] std::atomic<int>& host_turns() noexcept { return host_turns_; }
    [[nodiscard]] std::mutex& host_turn_mutex() noexcept { return host_turn_mutex_; }

private:
    void record_native_uses() const;

    std::shared_ptr<ContextState> context_;
    Pool* pool_ = nullptr;
    std::unique_ptr<Block> block_;
    std::shared_ptr<std::byte> ordinary_;
    std::size_t size_;
    Memory memory_;
    bool writable_ = true;
    std::atomic<bool> shared_natively_ = false;
    std::atomic<int> host_turns_ = 0;
    std::mutex host_turn_mutex_;
};

/// Memory that the driver knows, but no pool allocated. With no `owner` to keep it alive, its last handle waits.
Buffer unpooled_buffer(std::shared_ptr<ContextState> context, DriverPtr<backend::Buffer> driver, std::size_t size,
                       Memory memory, std::shared_ptr<void> owner);

/// Where a buffer that is not empty starts.
backend::Location location_of(const BufferState& buffer);

/// The bytes from the start of one buffer to the start of the other. Empty if they cannot share memory. Different
/// buffers can, if memory was adopted or borrowed twice.
std::optional<std::int64_t> distance_between(const Buffer& from, const Buffer& to);

/// Uninitialised ordinary host memory.
Buffer host_buffer(std::size_t size);

/// Host memory that the caller keeps alive.
Buffer borrowed_buffer(const void* start, std::size_t size, bool writable);

}  // namespace yoke::detail
