#include "runtime/memory/guard.hpp"

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "runtime/memory/buffer_state.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

constexpr std::size_t zone_bytes = backend::part_alignment;

// With every bit set, a real of any size is NaN.
constexpr std::byte poison_byte{0xff};

}  // namespace

Guard::Guard(ContextState& context)
    : context_{context},
      queue_{own(context.health().call_driver([&] { return context.driver().create_queue(false); }))} {}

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
    Pool& pool = Pools::of(context_, memory);
    if (!on_device(memory)) {
        std::unique_ptr<Block> block = pool.acquire(bytes);
        std::fill_n(block->driver->host(), bytes, poison_byte);
        return block;
    }
    std::unique_ptr<Block> block = pool.acquire(std::min(bytes, SIZE_MAX - 2 * zone_bytes) + 2 * zone_bytes);
    try {
        block->wait();
        context_.health().call_driver([&] { arm(*block, memory, bytes); });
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

std::vector<std::string> Guard::mend_zones(const Block& block) {
    std::vector<std::string> findings;
    for (const Side side : {Side::before, Side::after}) {
        const std::size_t depth = block.zones.whole ? depth_of_damage(block, side) : 0;
        if (depth == 0) continue;
        write_zone(block, side);
        findings.push_back(fmt::format(
            "{} byte{}{} {} of its {} bytes", depth, depth == 1 ? "" : "s", depth == zone_bytes ? " or more" : "",
            side == Side::before ? "before the start" : "after the end", block.zones.inner_bytes));
    }
    return findings;
}

std::string Guard::fingerprint(const Block& block, std::size_t bytes) {
    constexpr std::size_t piece_bytes = std::size_t{4} << 20U;
    std::string hashes;
    for (std::size_t done = 0; done != bytes; done += contents_.size()) {
        contents_.resize(std::min(bytes - done, piece_bytes));
        queue_->copy({{block.driver.get(), nullptr, done}, {nullptr, contents_.data()}, contents_.size()});
        queue_->finish();
        hashes += hash({reinterpret_cast<const char*>(contents_.data()), contents_.size()});
    }
    return hash(hashes);
}

backend::Buffer& Guard::view_faults() {
    const auto turn = take_turn();
    if (view_faults_) return *view_faults_;
    context_.health().call_driver([&] {
        auto faults = own(context_.driver().allocate(Memory::device, staging_.size()));
        queue_->zero(*faults, 0, staging_.size());
        queue_->finish();
        view_faults_ = std::move(faults);
    });
    return *view_faults_;
}

std::vector<ViewFault> Guard::take_view_faults() {
    static_assert((first_view_fault + backend::max_arguments) * sizeof(ViewFault) <= zone_bytes);
    queue_->copy({{&view_faults()}, {nullptr, staging_.data()}, staging_.size()});
    queue_->zero(view_faults(), 0, staging_.size());
    queue_->finish();
    std::vector<ViewFault> faults(backend::max_arguments);
    const std::span bytes = std::as_writable_bytes(std::span{faults});
    std::copy_n(&staging_[first_view_fault * sizeof(ViewFault)], bytes.size(), bytes.begin());
    return faults;
}

}  // namespace yoke::detail
