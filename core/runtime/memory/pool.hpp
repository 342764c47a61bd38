// Reuse of one kind of memory in one context.
#pragma once

#include "backend/buffer.hpp"
#include "runtime/context/resource.hpp"
#include "runtime/context/tenant.hpp"
#include "runtime/device/process.hpp"

#include <yoke/memory.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

namespace yoke::detail {

class ContextState;

/// One allocation from the driver.
struct Block : Resource {
    /// In guard mode `driver` is only the part between the zones, until the next owner replaces it.
    struct Zones {
        DriverPtr<backend::Buffer> whole;
        std::size_t inner_bytes = 0;
        std::size_t serial = 0;
    };

    Zones zones;
    DriverPtr<backend::Buffer> driver;
    std::size_t capacity = 0;
};

class Pool {
public:
    Pool(ContextState& context, Memory memory);
    ~Pool();
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;

    /// A block that the host can address comes with no work pending. One of device memory may have some, which
    /// `Resource::prepare_use` orders. Throws OutOfMemory.
    [[nodiscard]] std::unique_ptr<Block> acquire(std::size_t bytes);

    /// Never calls the driver.
    void release(std::unique_ptr<Block> block) noexcept;

    /// Frees blocks past the idle limit, oldest first, as far as their work has ended.
    void shed();

    /// Frees every idle block, waiting for its work.
    void trim();

    [[nodiscard]] Memory memory() const noexcept { return memory_; }
    [[nodiscard]] PoolUsage usage() const;
    void limit(const PoolLimits& limits);

private:
    struct Idle {
        std::unique_ptr<Block> block;
        std::thread::id released_by;
        std::uint64_t serial = 0;
    };
    using Shelf = std::deque<Idle>;  // Blocks of one capacity, oldest first.

    [[nodiscard]] std::unique_ptr<Block> reuse(std::size_t capacity);
    [[nodiscard]] std::size_t fit_within_limit(std::size_t capacity, std::size_t bytes);
    void require_within_limit(std::size_t total) const;
    [[nodiscard]] std::unique_ptr<Block> allocate(std::size_t capacity);
    [[nodiscard]] std::unique_ptr<Block> take(Shelf& shelf, const Shelf::iterator& position);
    [[nodiscard]] std::unique_ptr<Block> take_oldest_if_ended(std::size_t capacity, std::unique_lock<std::mutex>& lock);
    [[nodiscard]] std::unique_ptr<Block> take_to_free(bool only_excess);
    void free(std::unique_ptr<Block> block);
    [[nodiscard]] std::size_t default_idle_limit() const;

    ContextState& context_;
    const Memory memory_;
    const bool enabled_;
    const std::size_t largest_block_;
    mutable std::mutex mutex_;
    std::map<std::size_t, Shelf> shelves_;
    PoolUsage usage_;
    std::size_t total_limit_ = SIZE_MAX;
    std::size_t idle_limit_;
    std::uint64_t releases_ = 0;
};

/// A context's pools: one for each kind of memory but the ordinary host's.
class Pools final : public Tenant {
public:
    explicit Pools(ContextState& context);

    /// Throws InvalidArgument for `Memory::host`.
    static Pool& of(ContextState& context, Memory memory);

private:
    void free_excess() override;
    void free_all_idle() override;

    std::array<Pool, 4> pools_;
};

}  // namespace yoke::detail
