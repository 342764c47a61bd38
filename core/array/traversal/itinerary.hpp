// The arrays that a traversal walks, and the numbers that tell its kernel where their elements are.
//
// The elements are cut into *rows*, which run along one array's memory. The rows are cut into *packs* of up to 16
// bytes, each of which one work-item loads or stores at once.
#pragma once

#include <yoke/array.hpp>
#include <yoke/launch.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace yoke::detail {

inline constexpr std::int64_t word_bytes = 16;

/// The packs at a row's ends go an element at a time, so a row that has such ends needs this many.
inline constexpr std::int64_t least_packs_in_ragged_row = 8;

/// One array of a traversal. All have the same shape.
struct Strand {
    static Strand of(const Array& array);

    /// A *counter* has no memory: each of its elements is its own place in the layout. That gives a kernel indices.
    static Strand counter(const Layout& layout);

    [[nodiscard]] bool is_counter() const noexcept { return alignment == 0; }

    Layout layout;
    DType dtype;
    std::int64_t alignment;  ///< Of the buffer, in bytes.
    bool huge;               ///< Places in it could pass 32 bits.
};

/// How the elements of a pack lie in one array. walk.kernel has the same list.
enum class Spacing : std::uint8_t {
    aligned,   ///< In one word.
    shifted,   ///< Side by side, and so small that it pays to piece them together from words.
    adjacent,  ///< Side by side.
    repeated,  ///< All in one place.
    strided,
    turned,  ///< Far apart, but each is beside its neighbours in the next few rows, as in a transposed view.
    folded,  ///< In several short rows, which the first array has end to end.
};

/// A number for each axis of a traversal, which may have one more than an array. The row is axis 0.
using PerAxis = std::array<std::int64_t, max_rank + 1>;

/// A strand's way through its buffer, in elements, once the traversal has merged and ordered the axes.
struct Course {
    explicit Course(const Strand& strand);

    /// Whether each row starts as far past a multiple of a power of two as it does in `other`, or else on one.
    [[nodiscard]] bool rows_start_with(const Course& other, std::int64_t multiple) const noexcept;
    [[nodiscard]] bool rows_start_on(std::int64_t multiple) const noexcept;

    DType dtype;
    std::int64_t element_bytes;
    std::int64_t alignment;
    std::int64_t offset = 0;
    PerAxis strides{};
    std::optional<std::int64_t> fold_stride{};  ///< Between its short rows, if it is folded.
    Spacing spacing = Spacing::strided;
};

/// One axis of an itinerary. A step along it is `columns` along the row, or `rows` along the traversal's `axis`.
struct Leg {
    std::int64_t extent = 1;
    std::int64_t columns = 0;
    std::size_t axis = 0;
    std::int64_t rows = 0;
};

inline Argument struct_argument(std::span<const std::int64_t> words) {
    return {DType{DType::Kind::opaque, words.size_bytes()}, words.data()};
}

/// The struct of that name in walk.kernel, which describes the members.
class Itinerary {
public:
    struct Rows {
        std::int64_t stops;
        std::int64_t width;
        std::int64_t height = 1;
        std::int64_t lead_mask = 0;
        std::int64_t fold = 1;
    };

    /// The first leg also gives each array's stride between columns.
    Itinerary(const Rows& rows, std::span<const Leg> legs, std::span<const Course> courses);

    static constexpr std::size_t words_for(std::size_t rank, std::size_t arrays) noexcept {
        return 7 + 4 * rank + arrays * (2 + rank);
    }

    [[nodiscard]] std::span<const std::int64_t> words() const noexcept { return words_; }

    /// Makes an array start some elements later. They are a multiple of `shift_unit`, so no pack changes its alignment.
    void shift(std::size_t array, std::int64_t elements) { words_[words_for(rank_, array)] += elements; }
    static constexpr std::int64_t shift_unit = 128;

    /// This as an argument. The `operands` start with the `elements_of` its arrays, whose offsets it holds.
    [[nodiscard]] Argument argument_for(std::span<Argument> operands) const;

private:
    std::vector<std::int64_t> words_;
    std::size_t rank_;
    std::size_t arrays_with_memory_;
};

/// Appends a kernel's Divisor: Granlund and Montgomery's constants for dividing by multiplying.
void add_divisor(std::vector<std::int64_t>& words, std::int64_t divisor);

/// The count of packs can be twice that of the elements, and must stay below 2^31.
inline constexpr std::int64_t least_huge_count = std::int64_t{1} << 30;

inline bool has_huge_buffer(const Array& array) noexcept {
    return to_int64(array.buffer().size()) >= least_huge_count * to_int64(array.dtype().size);
}

constexpr bool is_multiple(std::int64_t value, std::int64_t power_of_two) noexcept {
    return (value & (power_of_two - 1)) == 0;
}

}  // namespace yoke::detail
