#include "array/traversal/itinerary.hpp"

#include "base/access.hpp"
#include "layout/layout.hpp"

#include <algorithm>
#include <bit>

namespace yoke::detail {

Strand Strand::of(const Array& array) {
    return {Access::layout(array), array.dtype(), to_int64(array.buffer().alignment()), has_huge_buffer(array)};
}

Strand Strand::counter(const Layout& layout) {
    constexpr DType narrowest = yoke::dtype<std::uint8_t>;
    const Reach reach = checked_reach(layout.shape, layout.strides, narrowest);
    return {layout, narrowest, 0, layout.offset + reach.high >= least_huge_count};
}

Course::Course(const Strand& strand)
    : dtype{strand.dtype}, element_bytes{to_int64(strand.dtype.size)}, alignment{strand.alignment} {}

bool Course::rows_start_with(const Course& other, std::int64_t multiple) const noexcept {
    std::int64_t differences = offset - other.offset;
    for (std::size_t axis = 1; axis != strides.size(); ++axis) differences |= strides[axis] - other.strides[axis];
    return is_multiple(differences, multiple);
}

bool Course::rows_start_on(std::int64_t multiple) const noexcept {
    std::int64_t starts = offset;
    for (const std::int64_t stride : std::span{strides}.subspan(1)) starts |= stride;
    return is_multiple(starts, multiple);
}

Itinerary::Itinerary(const Rows& rows, std::span<const Leg> legs, std::span<const Course> courses)
    : rank_{legs.size()},
      arrays_with_memory_{static_cast<std::size_t>(std::ranges::count_if(courses, &Course::alignment))} {
    words_.reserve(words_for(rank_, courses.size()));
    words_.assign({rows.stops, rows.width, rows.height, rows.lead_mask});
    add_divisor(words_, rows.fold);
    for (const Leg& leg : legs) {
        add_divisor(words_, leg.extent);
        words_.push_back(leg.columns);
    }
    for (const Course& course : courses) {
        words_.push_back(course.offset);
        words_.push_back(course.fold_stride.value_or(0));
        for (const Leg& leg : legs) words_.push_back(leg.rows * course.strides[leg.axis]);
    }
}

Argument Itinerary::argument_for(std::span<Argument> operands) const {
    for (std::size_t array = 0; array != arrays_with_memory_; ++array)
        Access::offset_word(operands[array]) = &words_[words_for(rank_, array)];
    return struct_argument(words_);
}

void add_divisor(std::vector<std::int64_t>& words, std::int64_t divisor) {
    __extension__ using Wide = unsigned __int128;
    // Nothing is divided by the extent of an empty axis.
    const auto value = static_cast<std::uint64_t>(std::max<std::int64_t>(divisor, 1));
    const std::uint64_t power = std::bit_ceil(value);
    words.push_back(divisor);
    words.push_back(power == value ? 0 : static_cast<std::int64_t>((Wide{power - value} << 64U) / value));
    words.push_back(std::countr_zero(power));
}

}  // namespace yoke::detail
