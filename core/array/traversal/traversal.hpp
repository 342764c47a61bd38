// The order in which a kernel visits the elements of some arrays of one shape, to store a value at each.
//
// Strided copies, zeroing, fills and element-wise statements are all this one walk, with a different body at each
// element. Its rows are as long as can be, and run along the first array's memory.
#pragma once

#include "array/traversal/itinerary.hpp"

namespace yoke::detail {

class Traversal {
public:
    /// The strands are not empty. The first sets the order, and repeats no element.
    explicit Traversal(std::span<const Strand> strands);

    /// The itinerary's count of axes. It is rounded up, so that few kernels serve all shapes.
    [[nodiscard]] std::size_t rank() const noexcept;

    /// Whether positions could pass 32 bits.
    [[nodiscard]] bool is_huge() const noexcept { return huge_; }

    /// Bytes in the largest element that a pack has several of.
    [[nodiscard]] std::int64_t element_bytes() const noexcept { return element_bytes_; }

    /// Elements in a GPU's pack: 16 bytes of the largest, unless rows are short or the first array has gaps.
    [[nodiscard]] std::int64_t pack() const noexcept { return pack_; }

    /// If an array is `turned`, a work-item takes a pack from each of this many rows. Otherwise it is 1.
    [[nodiscard]] std::int64_t depth() const noexcept { return depth_; }

    /// Whether an array is turned an element at a time, because its rows are not whole words.
    [[nodiscard]] bool has_loose_stacks() const noexcept { return depth_ > 1 && pack_ == 1; }

    /// Whether some array runs across the rows. Then the packs are visited in tiles, this many packs wide.
    [[nodiscard]] bool is_crossed() const noexcept { return crossed_; }
    [[nodiscard]] std::int64_t tile_width() const noexcept;

    [[nodiscard]] std::span<const Course> courses() const noexcept { return courses_; }

    struct Route {
        Itinerary itinerary;
        std::int64_t stops;  ///< Packs, or stacks of `depth()` packs.
        std::int64_t pack;
    };

    /// For a GPU: packs of `pack()` elements that start on the first array's word boundaries.
    [[nodiscard]] Route in_words() const;

    /// For a CPU: packs of up to `run` elements that start anywhere.
    [[nodiscard]] Route in_runs(std::int64_t run) const;

private:
    /// How an itinerary cuts rows into packs, and groups those into tiles if an array lies across the rows.
    struct Cuts {
        std::int64_t pack = 1;
        std::int64_t boundary = 1;  ///< A row's first pack starts at the multiple of this before it.
        std::int64_t depth = 1;
        std::int64_t tile_width = 1;   ///< In packs.
        std::int64_t tile_height = 1;  ///< In stacks of `depth` rows. It divides their count.
    };

    void fold_short_rows();
    void find_crossing();
    void try_loose_stacks();
    [[nodiscard]] bool can_turn(const Course& course, std::int64_t depth) const;
    [[nodiscard]] std::int64_t choose_pack() const;
    [[nodiscard]] std::int64_t choose_depth() const;
    [[nodiscard]] Spacing choose_spacing(const Course& course) const;
    [[nodiscard]] Route lay_out(const Cuts& cuts) const;

    std::vector<Course> courses_;
    PerAxis extents_{};
    std::size_t axes_ = 0;
    std::int64_t fold_ = 1;  ///< Elements in a short row.
    bool crossed_ = false;   ///< Some array runs along axis 1 rather than along the rows.
    bool huge_ = false;
    std::int64_t element_bytes_ = 1;
    std::int64_t pack_ = 1;
    std::int64_t depth_ = 1;
};

}  // namespace yoke::detail
