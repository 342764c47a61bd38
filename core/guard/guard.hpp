// Guard mode: zones round each buffer, which are compared before and after every kernel that gets the buffer.
#pragma once

#include "backend/context.hpp"
#include "memory/pool.hpp"
#include "support/process.hpp"

#include <yoke/launch.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace yoke {
inline namespace v2 {
namespace detail {

struct LoadedKernel;

/// Whether YOKE_CHECK asks for guard mode. Throws InvalidArgument.
bool guard_mode_wanted();

/// The arguments of one launch that have zones. It does not keep them alive.
struct GuardedLaunch {
    struct Operand {
        std::string label;
        const Block* block;
    };

    GuardedLaunch(const LoadedKernel& launched, std::span<const Argument> arguments);

    std::string kernel;
    std::vector<Operand> operands;
};

/// One for each context in guard mode.
class Guard {
public:
    explicit Guard(ContextState& context);

    /// A poisoned block from the pool, with zones round exactly `bytes` if kernels can use it. Waits.
    [[nodiscard]] std::unique_ptr<Block> acquire(Memory memory, std::size_t bytes);

    /// Calls `enqueue`, which puts the launch on `queue`, and waits. Throws Error for damaged zones, having mended
    /// them.
    void run(const GuardedLaunch& launch, backend::CommandQueue& queue, const std::function<void()>& enqueue);

    /// `run` takes it too, so that damage has one possible author. It comes before any lock of a queue.
    [[nodiscard]] std::unique_lock<std::recursive_mutex> take_turn() { return std::unique_lock{mutex_}; }

private:
    enum class Side : std::uint8_t { before, after };
    using Zone = std::array<std::byte, backend::part_alignment>;

    [[nodiscard]] static Zone pattern(const Block& block, Side side);
    [[nodiscard]] static backend::CopyEnd zone_of(const Block& block, Side side);

    void arm(Block& block, Memory memory, std::size_t bytes);
    void poison(const Block& block);
    void write_zone(const Block& block, Side side);
    [[nodiscard]] std::size_t depth_of_damage(const Block& block, Side side);
    [[nodiscard]] std::string find_and_mend(const GuardedLaunch& launch);

    ContextState& context_;
    std::recursive_mutex mutex_;
    Zone staging_{};  // A member, so that it outlives a copy whose wait failed.
    DriverPtr<backend::CommandQueue> queue_;
    std::size_t armed_ = 0;
};

}  // namespace detail
}  // namespace v2
}  // namespace yoke
