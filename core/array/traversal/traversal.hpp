// The order in which a kernel visits the elements of some arrays of one shape, and how it reaches each array.
//
// Strided copies, zeroing, fills and statements are all this one walk, with a different body at each element. The
// elements are cut into *rows*, which are as long as can be and run along the first array's memory. The rows are cut
// into *packs* of 16 bytes, each of which one work-item loads or stores at once.
#pragma once

#include <yoke/array.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace yoke::detail {

/// How the elements of a pack lie in one array. walk.kernel has the same list.
enum class Spacing : std::uint8_t {
    aligned,   ///< In one word.
    shifted,   ///< Side by side, and so small that it pays to piece them together from words.
    adjacent,  ///< Side by side.
    repeated,  ///< All in one place.
    strided,
    turned,  ///< Far apart, but each is in one word with its neighbours in the next few rows, as in a transposed view.
    folded,  ///< In several short rows, which the first array has end to end.
};

/// What a kernel needs to find each pack: the struct of that name in walk.kernel, and two of the numbers in it.
struct Itinerary {
    std::vector<std::int64_t> words;
    std::int64_t stops;  ///< Packs, or stacks of `depth()` packs.
    std::int64_t pack;
};

class Traversal {
public:
    /// The arrays are not empty. The first sets the order, and repeats no element.
    explicit Traversal(std::span<const Array> arrays);

    /// The itinerary's count of axes. It is rounded up, so that few kernels serve all shapes.
    [[nodiscard]] std::size_t rank() const noexcept;

    /// Whether positions could pass 32 bits.
    [[nodiscard]] bool is_huge() const noexcept { return huge_; }

    /// Bytes in the largest element.
    [[nodiscard]] std::int64_t element_bytes() const noexcept { return element_bytes_; }

    /// Elements in a GPU's pack: 16 bytes of the largest, unless rows are short or the first array has gaps.
    [[nodiscard]] std::int64_t pack() const noexcept { return pack_; }

    /// If an array is `turned`, a work-item takes a pack from each of this many rows. Otherwise it is 1.
    [[nodiscard]] std::int64_t depth() const noexcept { return depth_; }

    /// Whether some array runs across the rows. Then the packs are visited in tiles, this many packs wide.
    [[nodiscard]] bool is_crossed() const noexcept { return crossed_; }
    [[nodiscard]] std::int64_t tile_width() const noexcept;

    [[nodiscard]] Spacing spacing(std::size_t array) const { return strands_[array].spacing; }

    [[nodiscard]] std::size_t itinerary_words() const noexcept {
        return 6 + 4 * rank() + strands_.size() * (2 + rank());
    }

    /// For a GPU: packs of `pack()` elements that start on the first array's word boundaries.
    [[nodiscard]] Itinerary in_words() const;

    /// For a CPU: packs of up to `run` elements that start anywhere.
    [[nodiscard]] Itinerary in_runs(std::int64_t run) const;

private:
    using PerAxis = std::array<std::int64_t, max_rank>;

    /// One array's way through its buffer, in elements. Here the fastest axis comes first: axis 0 is the row.
    struct Strand {
        std::int64_t offset = 0;
        PerAxis strides{};
        std::optional<std::int64_t> fold_stride{};  ///< Between its short rows, if it is folded.
        std::int64_t element_bytes = 0;
        std::int64_t alignment = 0;  ///< Of the buffer, in bytes.
        Spacing spacing = Spacing::strided;
    };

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
    [[nodiscard]] bool rows_start_together(const Strand& strand, const Strand& other, std::int64_t multiple) const;
    [[nodiscard]] bool can_turn(const Strand& strand, std::int64_t depth) const;
    [[nodiscard]] std::int64_t choose_pack() const;
    [[nodiscard]] std::int64_t choose_depth() const;
    [[nodiscard]] Spacing choose_spacing(const Strand& strand) const;
    [[nodiscard]] Itinerary lay_out(const Cuts& cuts) const;

    std::vector<Strand> strands_;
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
