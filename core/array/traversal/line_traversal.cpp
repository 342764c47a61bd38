#include "array/traversal/line_traversal.hpp"

#include "array/traversal/sides.hpp"
#include "embedded/lines_kernel.hpp"

#include <algorithm>
#include <cstdlib>

namespace yoke::detail {
namespace {

// One work-item takes all of a row up to this long, and so its neighbours share its cache lines whichever way they run.
constexpr std::int64_t longest_private_row = 32;

// Each line across a pack has totals of its own, which take registers.
constexpr std::int64_t most_lines_in_pack = 4;

std::size_t largest_input(std::span<const Strand> strands) {
    const auto bytes = [](const Strand& strand) { return strand.is_counter() ? 0 : distinct_bytes(strand); };
    if (strands.size() == 1) return 0;
    return static_cast<std::size_t>(std::ranges::max_element(strands.subspan(1), {}, bytes) - strands.begin());
}

}  // namespace

LineTraversal::LineTraversal(std::span<const Strand> strands, const LineShape& shape)
    : courses_(strands.begin(), strands.end()) {
    const bool stores = shape.access == LineShape::Access::stores;
    const std::size_t input = largest_input(strands);
    lead_ = stores ? 0 : input;
    for (std::size_t i = 0; i != strands.size(); ++i) {
        courses_[i].offset = strands[i].layout.offset;
        huge_ = huge_ || strands[i].huge;
    }
    const auto lead_if = [&](bool reorders) { return reorders ? std::optional{lead_} : std::nullopt; };
    const std::vector<Layout> line =
        side_of(strands, shape.axes, lead_if(shape.access == LineShape::Access::any_order));
    const std::vector<Layout> others = side_of(strands, ~shape.axes, lead_if(stores));
    length_ = element_count(line[0].shape);
    lines_ = element_count(others[0].shape);
    huge_ = huge_ || length_ * lines_ >= least_huge_count;
    along_ = !stores || pace_of(line[0]) <= pace_of(others[0]);

    row_side_axes_ = add_side(along_ ? line : others, 0, extents_, courses_);
    axes_ = row_side_axes_ + add_side(along_ ? others : line, row_side_axes_, extents_, courses_);
    choose_pack(shape.access);
    for (Course& course : courses_) course.spacing = spacing_beside(course, courses_[lead_], pack_);

    const PerAxis& strides = courses_[input].strides;
    const auto is_faster = [&](std::int64_t stride) { return stride != 0 && std::abs(stride) < std::abs(strides[0]); };
    crossed_ =
        !strands[input].is_counter() && extents_[0] > longest_private_row && std::ranges::any_of(strides, is_faster);
}

void LineTraversal::choose_pack(LineShape::Access access) {
    const Course& lead = courses_[lead_];
    if (access == LineShape::Access::elements || lead.strides[0] != 1 || lead.alignment == 0) return;
    pack_ = lead.alignment / lead.element_bytes;
    for (const Course& course : courses_) {
        if (course.strides[0] != 0) pack_ = std::min(pack_, word_bytes / course.element_bytes);
    }
    if (!along_) pack_ = std::min(pack_, most_lines_in_pack);
    if (access != LineShape::Access::stores && row_side_axes_ == 1) return;
    while (!is_multiple(extents_[0], pack_) || !lead.rows_start_on(pack_)) pack_ /= 2;
}

std::string LineTraversal::variant() const {
    return variant_of(courses_, {to_int64(axes_), to_int64(row_side_axes_), to_int64(lead_), pack_, along_, huge_});
}

KernelSource LineTraversal::source(const TraversalBody& body, std::string_view kernel, std::int64_t group,
                                   std::int64_t packs) const {
    KernelSource source =
        traversal_source(body, courses_, courses_.size(), {axes_, huge_ ? 64 : 32, group, pack_, packs},
                         std::string{embedded::lines_kernel}.append(kernel));
    source.options.defines.insert({{"ALONG", along_}, {"ROW_SIDE", row_side_axes_}, {"LEAD", lead_}});
    return source;
}

Itinerary LineTraversal::itinerary() const {
    std::array<Leg, max_rank + 1> legs;
    for (std::size_t axis = 0; axis != axes_; ++axis) legs[axis] = {extents_[axis], 0, axis, 1};
    return {{.stops = length_, .width = extents_[0], .height = lines_, .fold = extents_[0]},
            std::span{legs}.first(axes_),
            courses_};
}

}  // namespace yoke::detail
