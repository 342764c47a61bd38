#include "copy/host_copy.hpp"

#include "copy/team.hpp"

#include <cstring>

namespace yoke::inline v1 {
namespace detail {
namespace {

constexpr std::int64_t task_bytes = std::int64_t{256} << 10;

/// A width that is known at compile time turns memcpy into one move. `Width` is 0 for any other.
template <std::size_t Width>
void copy_runs(const std::byte* src, std::byte* dest, const Region& region) {
    const std::size_t width = Width != 0 ? Width : static_cast<std::size_t>(region.width);
    const Axis inner = region.rank != 0 ? region.axes().front() : Axis{};
    for_each_offset(region.axes().subspan(region.rank != 0 ? 1 : 0), region.offset, [&](const Ends& offset) {
        for (std::int64_t i = 0; i < inner.extent; ++i) {
            std::memcpy(dest + offset.dest + i * inner.stride.dest, src + offset.src + i * inner.stride.src, width);
        }
    });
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

void copy_on_host(const std::byte* src, std::byte* dest, const Region& region) {
    const Pieces pieces{simplify(region, End::dest), task_bytes};
    share_work(pieces.size(), [&](std::int64_t index) { copy_piece(src, dest, pieces[index]); });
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

}  // namespace detail

void Array::gather(void* dest) const {
    detail::copy_elements(*this, borrow(dest, dtype_, shape_));
}

}  // namespace yoke::inline v1
