#include "guard/guard.hpp"

#include "backend/fail.hpp"
#include "memory/buffer_state.hpp"
#include "program/program_state.hpp"
#include "support/access.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace yoke {
inline namespace v2 {
namespace detail {
namespace {

constexpr std::size_t zone_bytes = backend::part_alignment;

// With every bit set, a real of any size is NaN.
constexpr std::byte poison_byte{0xff};

}  // namespace

bool guard_mode_wanted() {
    const std::string setting = environment("YOKE_CHECK");
    if (setting != "1" && setting != "0" && !setting.empty()) fail("YOKE_CHECK is '{}', not 0 or 1", setting);
    return setting == "1";
}

GuardedLaunch::GuardedLaunch(const LoadedKernel& launched, std::span<const Argument> arguments)
    : kernel{launched.info.name} {
    for (std::size_t i = 0; i < launched.parameters.size(); ++i) {
        const Buffer* buffer = Access::buffer(arguments[i]);
        const Block* block = buffer != nullptr ? Access::state(*buffer).block() : nullptr;
        if (block != nullptr && block->zones.whole) operands.push_back({launched.parameters[i].label(i), block});
    }
}

Guard::Guard(ContextState& context) : context_{context}, queue_{own(context.driver().create_queue(false))} {}

/// Not NaN, which arithmetic would leave as it is, but small reals. Each buffer has its own, so that a kernel which
/// copies from one zone to another shows too.
Guard::Zone Guard::pattern(const Block& block, Side side) {
    const std::size_t seed = 2 * block.zones.serial + (side == Side::after ? 1 : 0);
    Zone zone{};
    for (std::size_t i = 0; i < zone.size(); ++i)
        zone[i] = static_cast<std::byte>(i % 4 == 3 ? 0x35 : 0x81 + (37 * seed + 11 * i) % 113);
    return zone;
}

backend::CopyEnd Guard::zone_of(const Block& block, Side side) {
    return {block.zones.whole.get(), nullptr, side == Side::before ? 0 : zone_bytes + block.zones.inner_bytes};
}

std::unique_ptr<Block> Guard::acquire(Memory memory, std::size_t bytes) {
    Pool& pool = context_.pool(memory);
    if (!on_device(memory)) {
        std::unique_ptr<Block> block = pool.acquire(bytes);
        std::fill_n(block->driver->host(), bytes, poison_byte);
        return block;
    }
    std::unique_ptr<Block> block = pool.acquire(std::min(bytes, SIZE_MAX - 2 * zone_bytes) + 2 * zone_bytes);
    try {
        block->wait();
        context_.health().guard([&] { arm(*block, memory, bytes); });
    } catch (...) {
        pool.release(std::move(block));
        throw;
    }
    return block;
}

void Guard::arm(Block& block, Memory memory, std::size_t bytes) {
    const auto turn = take_turn();
    if (!block.zones.whole) block.zones.whole = std::move(block.driver);
    block.driver = own(block.zones.whole->part(zone_bytes, bytes));
    block.zones.inner_bytes = bytes;
    block.zones.serial = armed_++;
    if (memory != Memory::shared) poison(block);
    for (const Side side : {Side::before, Side::after}) write_zone(block, side);
}

/// The host writes the start, which the device then doubles.
void Guard::poison(const Block& block) {
    const std::size_t bytes = block.zones.inner_bytes;
    const auto at = [&](std::size_t offset) {
        return backend::CopyEnd{block.zones.whole.get(), nullptr, zone_bytes + offset};
    };
    staging_.fill(poison_byte);
    queue_->copy({{nullptr, staging_.data()}, at(0), std::min(bytes, staging_.size())});
    for (std::size_t done = staging_.size(); done < bytes; done *= 2)
        queue_->copy({at(0), at(done), std::min(done, bytes - done)});
    queue_->finish();
}

void Guard::write_zone(const Block& block, Side side) {
    staging_ = pattern(block, side);
    queue_->copy({{nullptr, staging_.data()}, zone_of(block, side), zone_bytes});
    queue_->finish();
}

/// How far from the buffer the farthest changed byte is, or 0 if there is none.
std::size_t Guard::depth_of_damage(const Block& block, Side side) {
    queue_->copy({zone_of(block, side), {nullptr, staging_.data()}, zone_bytes});
    queue_->finish();
    const Zone intact = pattern(block, side);
    for (std::size_t depth = zone_bytes; depth > 0; --depth) {
        const std::size_t i = side == Side::before ? zone_bytes - depth : depth - 1;
        if (staging_[i] != intact[i]) return depth;
    }
    return 0;
}

std::string Guard::find_and_mend(const GuardedLaunch& launch) {
    std::vector<std::string> findings;
    for (const auto& [label, block] : launch.operands) {
        for (const Side side : {Side::before, Side::after}) {
            const std::size_t depth = depth_of_damage(*block, side);
            if (depth == 0) continue;
            write_zone(*block, side);
            findings.push_back(fmt::format("{}, as far as {} byte{}{} {} of its {} bytes", label, depth,
                                           depth == 1 ? "" : "s", depth == zone_bytes ? " or more" : "",
                                           side == Side::before ? "before the start" : "after the end",
                                           block->zones.inner_bytes));
        }
    }
    return join(findings, "; ");
}

void Guard::run(const GuardedLaunch& launch, backend::CommandQueue& queue, const std::function<void()>& enqueue) {
    const auto turn = take_turn();
    const auto damage = [&] {
        return context_.health().guard([&] {
            queue.finish();
            return find_and_mend(launch);
        });
    };
    if (const std::string earlier = damage(); !earlier.empty()) {
        fail<Error>("kernel {} was not run, as something earlier, such as native code, wrote out of bounds: {}",
                    launch.kernel, earlier);
    }
    enqueue();
    if (const std::string found = damage(); !found.empty())
        fail<Error>("kernel {} wrote out of bounds: {}", launch.kernel, found);
}

}  // namespace detail
}  // namespace v2
}  // namespace yoke
