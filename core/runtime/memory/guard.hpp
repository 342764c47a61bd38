// The memory's side of guard mode: a zone of known bytes on each side of every buffer, and ways to see what has
// changed. command/guarded.hpp uses them round each launch.
#pragma once

#include "runtime/context/context_state.hpp"
#include "runtime/device/process.hpp"
#include "runtime/memory/pool.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace yoke::detail {

/// What a kernel writes when an AT is out of range.
struct ViewFault {
    std::int64_t axis_from_one = 0;  ///< 0 if there was no fault.
    std::int64_t index = 0;
};

class Guard final : public Tenant {
public:
    explicit Guard(ContextState& context);

    /// Null unless the context is in guard mode.
    static Guard* of(ContextState& context) {
        return context.settings().guard_mode ? &context.tenant<Guard>() : nullptr;
    }

    /// A poisoned block from the pool, with zones round exactly `bytes` if kernels can use it. Waits.
    [[nodiscard]] std::unique_ptr<Block> acquire(Memory memory, std::size_t bytes);

    /// Every command holds this while it is enqueued and checked, so that a change has one possible author. It comes
    /// before any lock of a queue. The calls below need it too.
    [[nodiscard]] std::unique_lock<std::recursive_mutex> take_turn() { return std::unique_lock{mutex_}; }

    /// Restores a block's zones, and describes the damage that each had, such as "4 bytes after the end of...".
    [[nodiscard]] std::vector<std::string> mend_zones(const Block& block);

    /// A hash of the first `bytes` of a block on which no work is pending.
    [[nodiscard]] std::string fingerprint(const Block& block, std::size_t bytes);

    /// The memory in which kernels report faults. Argument `i` has the entry `first_view_fault + i`. What lies before
    /// those stands in for the elements of an empty view.
    [[nodiscard]] backend::Buffer& view_faults();
    static constexpr std::size_t first_view_fault = 128;

    /// One for each argument of the kernel that has just finished. They are cleared for the next.
    [[nodiscard]] std::vector<ViewFault> take_view_faults();

private:
    enum class Side : std::uint8_t { before, after };
    using Zone = std::array<std::byte, backend::part_alignment>;

    [[nodiscard]] static Zone pattern(const Block& block, Side side);
    [[nodiscard]] static backend::CopyEnd zone_of(const Block& block, Side side);

    void arm(Block& block, Memory memory, std::size_t bytes);
    void poison(const Block& block);
    void write_zone(const Block& block, Side side);
    [[nodiscard]] std::size_t depth_of_damage(const Block& block, Side side);

    ContextState& context_;
    std::recursive_mutex mutex_;
    // These two are members, so that they outlive a copy whose wait failed.
    Zone staging_{};
    std::vector<std::byte> contents_;
    DriverPtr<backend::Buffer> view_faults_;
    DriverPtr<backend::CommandQueue> queue_;
    std::size_t armed_ = 0;
};

}  // namespace yoke::detail
