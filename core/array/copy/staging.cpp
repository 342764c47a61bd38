#include "array/copy/staging.hpp"

#include "array/copy/host_copy.hpp"
#include "array/copy/transfer.hpp"
#include "base/access.hpp"
#include "runtime/memory/buffer_state.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <vector>

namespace yoke::detail {
namespace {

/// A region's pieces, and the pinned chunks that they take turns in.
class Ring {
public:
    Ring(const Context& context, const Region& region, std::int64_t depth)
        : chunk_size_{chunk_size_for(region.bytes())}, pieces_{region, chunk_size_} {
        for (std::int64_t i = 0; i < std::min(depth, pieces_.size()); ++i) {
            chunks_.emplace_back(context, static_cast<std::size_t>(chunk_size_), Memory::pinned);
        }
    }

    [[nodiscard]] std::int64_t pieces() const { return pieces_.size(); }
    [[nodiscard]] std::int64_t depth() const { return std::ssize(chunks_); }
    [[nodiscard]] const Buffer& chunk(std::int64_t piece) const {
        return chunks_[static_cast<std::size_t>(piece % depth())];
    }
    [[nodiscard]] Region into_chunk(std::int64_t piece) const { return with_dense(pieces_[piece], End::dest); }
    [[nodiscard]] Region out_of_chunk(std::int64_t piece) const { return with_dense(pieces_[piece], End::src); }

private:
    /// Enough pieces to overlap the two halves of the copy, in so few sizes that the pool holds little.
    static std::int64_t chunk_size_for(std::int64_t bytes) {
        if (bytes >= 4 * chunk_bytes) return chunk_bytes;
        if (bytes >= chunk_bytes / 2) return chunk_bytes / 4;
        return std::min(chunk_bytes / 16, static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(bytes))));
    }

    std::int64_t chunk_size_;
    Pieces pieces_;
    std::vector<Buffer> chunks_;
};

constexpr std::int64_t ring_depth = 3;

/// Chooses how an upload writes its chunks. The device is slow to read what is still in a core's own cache, so
/// streaming is the safe choice. A large shared cache can make cached writes a fifth quicker, so a long upload tries
/// both.
class WriteTrial {
public:
    explicit WriteTrial(std::int64_t pieces) : worth_trying_{pieces >= 4 * turn} {}

    /// Call as each piece starts.
    Writes writes_for(std::int64_t piece) {
        if (!worth_trying_) return Writes::streamed;
        // The first lap of the ring in each turn still feels the turn before, so only the second is timed.
        if (piece <= 2 * turn && piece % ring_depth == 0)
            laps_[static_cast<std::size_t>(piece / ring_depth)] = Clock::now();
        if (piece < 2 * turn) return piece < turn ? Writes::streamed : Writes::cached;
        return laps_[2] - laps_[1] <= laps_[4] - laps_[3] ? Writes::streamed : Writes::cached;
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::int64_t turn = 2 * ring_depth;

    bool worth_trying_;
    std::array<Clock::time_point, 5> laps_{};
};

/// The marker starts the device on the piece, and lets a wait for this chunk end before the pieces that follow.
void enqueue_piece(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& piece) {
    transfer(queue, src, dest, piece);
    static_cast<void>(queue.marker());
}

/// A queue that can reach the buffer, once all work on the buffer elsewhere has ended.
CommandQueue queue_for(const Buffer& buffer, const CommandQueue& queue) {
    if (place_of(buffer, queue) != Place::foreign) return queue;
    Access::state(buffer).wait();
    return CommandQueue{buffer.context()};
}

}  // namespace

void staged_upload(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region) {
    // The source may be borrowed from pinned memory that earlier commands write.
    queue.finish();
    const Ring ring{queue.context(), region, ring_depth};
    WriteTrial trial{ring.pieces()};
    for (std::int64_t piece = 0; piece < ring.pieces(); ++piece) {
        Access::state(ring.chunk(piece)).wait();
        copy_on_host(src.host().data(), ring.chunk(piece).host().data(), ring.into_chunk(piece),
                     trial.writes_for(piece));
        enqueue_piece(queue, ring.chunk(piece), dest, ring.out_of_chunk(piece));
    }
    queue.finish();
}

void staged_download(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region) {
    const Ring ring{queue.context(), region, ring_depth};
    const Writes writes = region.bytes() >= 2 * chunk_bytes ? Writes::streamed : Writes::cached;
    std::int64_t requested = 0;
    for (std::int64_t piece = 0; piece < ring.pieces(); ++piece) {
        for (; requested < std::min(piece + ring.depth(), ring.pieces()); ++requested) {
            enqueue_piece(queue, src, ring.chunk(requested), ring.into_chunk(requested));
        }
        Access::state(ring.chunk(piece)).wait();
        copy_on_host(ring.chunk(piece).host().data(), dest.host().data(), ring.out_of_chunk(piece), writes);
    }
}

void relay(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region) {
    queue.finish();
    const CommandQueue reader = queue_for(src, queue);
    const CommandQueue writer = queue_for(dest, queue);
    if (!on_device(src.memory()) || !on_device(dest.memory()) || src.context() == dest.context()) {
        const CommandQueue& near = place_of(src, queue) == Place::foreign ? reader : writer;
        transfer(near, src, dest, region);
        near.finish();
        return;
    }
    // Memory is pinned for one context only, so the reader stages its half in turn.
    const Ring ring{dest.context(), region, 2};
    for (std::int64_t piece = 0; piece < ring.pieces(); ++piece) {
        transfer(reader, src, ring.chunk(piece), ring.into_chunk(piece));
        enqueue_piece(writer, ring.chunk(piece), dest, ring.out_of_chunk(piece));
    }
    writer.finish();
}

}  // namespace yoke::detail
