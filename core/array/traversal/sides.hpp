// What the traversals share that split the axes into two sides, such as those that are reduced and those that are not.
#pragma once

#include "array/traversal/itinerary.hpp"
#include "layout/layout.hpp"

namespace yoke::detail {

/// Counting once the elements that it repeats.
std::int64_t distinct_bytes(const Strand& strand);

/// Some of the axes of every strand, joined where they can be. With a `lead` they are first put in the order of that
/// strand's memory, and the offsets are what this adds to the strands'.
std::vector<Layout> side_of(std::span<const Strand> strands, AxisSet axes, std::optional<std::size_t> lead);

/// The shortest step that a merged layout takes through memory.
std::int64_t pace_of(const Layout& layout);

/// Gives the courses a side's axes from `first` on, fastest first, and returns their count. A side with no axes gets
/// one, of one element.
std::size_t add_side(std::span<const Layout> side, std::size_t first, PerAxis& extents, std::span<Course> courses);

/// How packs of this size lie in a course, if they are aligned in `lead`.
Spacing spacing_beside(const Course& course, const Course& lead, std::int64_t pack);

}  // namespace yoke::detail
