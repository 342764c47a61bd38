#include "array/copy/host_copy.hpp"

#include "array/copy/team.hpp"

#include <algorithm>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace yoke::detail {
namespace {

constexpr std::int64_t task_bytes = std::int64_t{256} << 10;

/// A width that is known at compile time turns memcpy into one move. `Width` is 0 for any other.
template <std::size_t Width>
void copy_runs(const std::byte* src, std::byte* dest, const Region& region) {
    const std::size_t width = Width != 0 ? Width : static_cast<std::size_t>(region.width);
    const CopyAxis inner = region.rank != 0 ? region.axes().front() : CopyAxis{};
    for_each_offset(region.axes().subspan(region.rank != 0 ? 1 : 0), region.offset, [&](const Ends& offset) {
        for (std::int64_t i = 0; i < inner.extent; ++i) {
            std::memcpy(dest + offset.dest + i * inner.stride.dest, src + offset.src + i * inner.stride.src, width);
        }
    });
}

/// Spares the memory a read of each line that is about to be overwritten.
void copy_past_the_cache(const std::byte* src, std::byte* dest, std::size_t bytes) {
    std::size_t done = 0;
#ifdef __SSE2__
    constexpr std::size_t line = 64;
    constexpr std::size_t ahead = 2048;
    done = std::min(bytes, -reinterpret_cast<std::uintptr_t>(dest) % line);
    std::memcpy(dest, src, done);
    for (; done + line <= bytes; done += line) {
        __builtin_prefetch(src + std::min(done + ahead, bytes - 1), 0, 2);
        for (std::size_t at = done; at != done + line; at += sizeof(__m128i)) {
            _mm_stream_si128(reinterpret_cast<__m128i*>(dest + at),
                             _mm_loadu_si128(reinterpret_cast<const __m128i*>(src + at)));
        }
    }
    _mm_sfence();
#endif
    std::memcpy(dest + done, src + done, bytes - done);
}

void copy_piece(const std::byte* src, std::byte* dest, const Region& piece) {
    switch (piece.width) {
        case 1: return copy_runs<1>(src, dest, piece);
        case 2: return copy_runs<2>(src, dest, piece);
        case 4: return copy_runs<4>(src, dest, piece);
        case 8: return copy_runs<8>(src, dest, piece);
        case 16: return copy_runs<16>(src, dest, piece);
        default: return copy_runs<0>(src, dest, piece);
    }
}

void copy_elements(const Array& src, const Array& dest) {
    if (src.size() != 0) copy_on_host(src.buffer().host().data(), dest.buffer().host().data(), region_of(src, dest));
}

}  // namespace

void copy_on_host(const std::byte* src, std::byte* dest, const Region& region, Writes writes) {
    const Pieces pieces{simplify(region, End::dest), task_bytes};
    share_work(pieces.size(), [&](std::int64_t index) {
        const Region piece = pieces[index];
        if (writes == Writes::cached || piece.rank != 0) return copy_piece(src, dest, piece);
        copy_past_the_cache(src + piece.offset.src, dest + piece.offset.dest, static_cast<std::size_t>(piece.width));
    });
}

void zero_on_host(std::byte* dest, const Region& region) {
    const Pieces pieces{region, task_bytes};
    share_work(pieces.size(), [&](std::int64_t index) {
        const Region piece = pieces[index];
        for_each_offset(piece.axes(), piece.offset, [&](const Ends& offset) {
            std::memset(dest + offset.dest, 0, static_cast<std::size_t>(piece.width));
        });
    });
}

Array contiguous_copy(const Array& array) {
    Array copy{array.dtype(), array.shape()};
    copy_elements(array, copy);
    return copy;
}

}  // namespace yoke::detail

namespace yoke {
inline namespace v2 {

void Array::gather(void* dest) const {
    detail::copy_elements(*this, borrow(dest, dtype_, shape()));
}

}  // namespace v2
}  // namespace yoke
