// The bytes that a copy moves, with no regard to where they live.
#pragma once

#include <yoke/shape.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace yoke::detail {

enum class End : std::uint8_t { src, dest };

/// A number of bytes for each end of a copy.
struct Ends {
    std::int64_t src = 0;
    std::int64_t dest = 0;

    std::int64_t& operator[](End end) noexcept { return end == End::src ? src : dest; }
    std::int64_t operator[](End end) const noexcept { return end == End::src ? src : dest; }

    void advance(const Ends& stride, std::int64_t steps) noexcept {
        src += stride.src * steps;
        dest += stride.dest * steps;
    }

    bool operator==(const Ends&) const = default;
};

struct CopyAxis {
    std::int64_t extent = 1;
    Ends stride;
};

/// Runs of `width` bytes, contiguous at both ends, repeated along some axes. It is never empty.
struct Region {
    Ends offset;
    std::int64_t width = 0;
    std::size_t rank = 0;
    std::array<CopyAxis, max_rank> storage{};

    /// Innermost first.
    [[nodiscard]] std::span<CopyAxis> axes() noexcept { return {storage.data(), rank}; }
    [[nodiscard]] std::span<const CopyAxis> axes() const noexcept { return {storage.data(), rank}; }

    void add(const CopyAxis& axis) noexcept { storage[rank++] = axis; }
    [[nodiscard]] std::int64_t bytes() const noexcept;

    /// Where each run starts at one end.
    [[nodiscard]] Layout starts(End end) const;
};

/// The copy between two layouts of one shape, which is not empty.
Region region_of(const Layout& src, const Layout& dest, std::size_t element_bytes);

/// The same copy with the fewest axes, walking the `lead` end in order of address.
Region simplify(const Region& region, End lead);

/// The same bytes at the other end, with this end packed tightly from offset 0 in the order of the axes.
Region with_dense(const Region& region, End end);

/// Whether a byte could be both read and written, if the ends count from one address. It may err towards yes.
bool may_overlap(const Region& region);

/// Whether both ends have the same strides, and each axis steps over all of the inner ones. For a simplified region.
bool is_shift(const Region& region);

/// Calls `visit(offsets)` for every index along `axes`, the first varying fastest.
template <typename Visit>
void for_each_offset(std::span<const CopyAxis> axes, Ends offset, const Visit& visit) {
    if (axes.empty()) return visit(offset);
    for (std::int64_t i = 0; i < axes.back().extent; ++i, offset.advance(axes.back().stride, 1)) {
        for_each_offset(axes.first(axes.size() - 1), offset, visit);
    }
}

/// A region cut into consecutive pieces of at most `max_bytes` each.
class Pieces {
public:
    Pieces(const Region& region, std::int64_t max_bytes);

    [[nodiscard]] std::int64_t size() const noexcept { return count_; }
    Region operator[](std::int64_t index) const;

private:
    Region inner_;  // The axes that every piece has whole.
    CopyAxis cut_;  // The axis of which each piece has a part. It counts bytes if the width itself is cut.
    Region outer_;  // The axes along which each piece has one index.
    bool cuts_width_ = false;
    std::int64_t step_ = 1;
    std::int64_t cuts_ = 1;
    std::int64_t count_ = 1;
};

}  // namespace yoke::detail
