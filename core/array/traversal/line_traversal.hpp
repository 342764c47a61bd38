// The order in which a kernel visits some arrays of one shape, to work on each *line*: the elements along some of the
// axes, such as those that a scan adds up or a sort orders.
#pragma once

#include "array/traversal/body.hpp"
#include "layout/layout.hpp"

namespace yoke::detail {

/// What the lines are, and how the kernel reads them.
struct LineShape {
    enum class Access : std::uint8_t {
        elements,   ///< One at a time, by their positions.
        sweep,      ///< In packs, with loose elements at either end.
        any_order,  ///< The same, and a position need not be the element's in row-major order.
        stores,     ///< In whole packs, which it also stores in the first strand. They may lie across the lines.
    };

    AxisSet axes;
    Access access;
};

class LineTraversal {
public:
    /// The strands are not empty. Unless the kernel stores, the first is a stand-in that it never uses.
    LineTraversal(std::span<const Strand> strands, const LineShape& shape);

    [[nodiscard]] std::int64_t length() const noexcept { return length_; }

    /// Their count. They are numbered in row-major order, unless the kernel stores.
    [[nodiscard]] std::int64_t lines() const noexcept { return lines_; }

    [[nodiscard]] std::int64_t pack() const noexcept { return pack_; }
    [[nodiscard]] bool is_huge() const noexcept { return huge_; }

    /// Whether a pack lies along one line. If not, it has an element of each of several.
    [[nodiscard]] bool is_along() const noexcept { return along_; }

    /// Whether the memory of the largest input runs across the packs, so that each load would waste a cache line.
    [[nodiscard]] bool is_crossed() const noexcept { return crossed_; }

    /// Equal for traversals that compile to the same kernel, given the same dtypes, body and configuration.
    [[nodiscard]] std::string variant() const;

    /// walk.kernel and lines.kernel round the body, and then `kernel`. Each work-item holds so many packs.
    [[nodiscard]] KernelSource source(const TraversalBody& body, std::string_view kernel, std::int64_t group,
                                      std::int64_t packs) const;

    [[nodiscard]] Itinerary itinerary() const;

private:
    void choose_pack(LineShape::Access access);

    std::vector<Course> courses_;
    PerAxis extents_{};
    std::size_t axes_ = 0;
    std::size_t row_side_axes_ = 0;
    std::size_t lead_ = 0;
    std::int64_t length_ = 0;
    std::int64_t lines_ = 0;
    std::int64_t pack_ = 1;
    bool along_ = true;
    bool crossed_ = false;
    bool huge_ = false;
};

}  // namespace yoke::detail
