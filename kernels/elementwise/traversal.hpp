// The order in which a kernel visits the elements of some arrays of one shape, and how it reaches each array.
#pragma once

#include <yoke/array.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace yoke::kernels {

/// How the elements of a pack lie in one array.
enum class Access : std::uint8_t {
    aligned,   ///< In one word.
    shifted,   ///< Side by side, and so small that it pays to piece them together from words.
    adjacent,  ///< Side by side.
    repeated,  ///< All in one place.
    strided,
    folded,  ///< In several short rows, which the first array has end to end.
};

/// The elements are cut into rows that are as long as can be and run along the first array's memory, and the rows into
/// packs, each of which one work-item handles at once.
class Traversal {
public:
    /// The arrays are not empty, and the first repeats no element.
    explicit Traversal(std::span<const Array> arrays);

    /// The kernel's count of axes: a power of two, so that few kernels serve all shapes.
    [[nodiscard]] std::size_t rank() const noexcept;

    /// Whether positions could pass 32 bits.
    [[nodiscard]] bool is_huge() const noexcept { return huge_; }

    /// Bytes in the largest element.
    [[nodiscard]] std::int64_t element_bytes() const noexcept { return element_bytes_; }

    /// Elements in a GPU's pack: 16 bytes of the largest, unless rows are short or the first array has gaps.
    [[nodiscard]] std::int64_t pack() const noexcept { return pack_; }

    [[nodiscard]] Access access(std::size_t array) const { return tracks_[array].access; }

    /// A kernel's Layout struct, and two of the numbers in it.
    struct Layout {
        std::vector<std::int64_t> words;
        std::int64_t packs;
        std::int64_t pack;
    };

    [[nodiscard]] std::size_t layout_words() const noexcept { return 6 + 4 * rank() + tracks_.size() * (2 + rank()); }

    /// For packs of `pack()` elements that start on the first array's word boundaries.
    [[nodiscard]] Layout in_words() const;

    /// For packs of up to `run` elements that start anywhere.
    [[nodiscard]] Layout in_runs(std::int64_t run) const;

private:
    using PerAxis = std::array<std::int64_t, max_rank>;

    /// One array's way through its buffer, in elements. Axis 0 is the row.
    struct Track {
        std::int64_t offset = 0;
        PerAxis strides{};
        std::optional<std::int64_t> fold_stride{};  ///< Between its short rows, if it is folded.
        std::int64_t element_bytes = 0;
        std::int64_t alignment = 0;  ///< Of the buffer, in bytes.
        Access access = Access::strided;
    };

    void add_axis(std::span<const Array> arrays, std::size_t axis);
    void fold_short_rows();
    void find_crossing();
    [[nodiscard]] bool rows_start_together(const Track& track, const Track& other, std::int64_t multiple) const;
    [[nodiscard]] std::int64_t choose_pack() const;
    [[nodiscard]] Access choose_access(const Track& track) const;
    [[nodiscard]] Layout lay_out(std::int64_t pack, std::int64_t boundary, std::int64_t strip) const;

    std::vector<Track> tracks_;
    PerAxis extents_{};
    std::size_t axes_ = 0;
    std::int64_t fold_ = 1;  ///< Elements in a short row.
    bool crossed_ = false;   ///< Some array runs along axis 1 rather than along the rows.
    bool huge_ = false;
    std::int64_t element_bytes_ = 1;
    std::int64_t pack_ = 1;
};

}  // namespace yoke::kernels
