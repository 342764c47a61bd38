// Whether two strided sets of elements share a byte.
#pragma once

#include <yoke/shape.hpp>

#include <cstdint>

namespace yoke::detail {

/// The bytes that an array touches: a layout that counts bytes, and how many lie at each of its places.
struct Footprint {
    Layout starts;
    std::int64_t element_bytes = 1;

    bool operator==(const Footprint&) const = default;
};

/// Of an array whose buffer starts `shift` bytes past the place that the footprint counts from.
Footprint footprint_of(const Layout& layout, std::int64_t element_bytes, std::int64_t shift = 0);

/// Exact for views such as the two halves of a matrix, or its odd and even columns. The general question is hard, so
/// past a fixed amount of work the answer is yes.
bool may_overlap(const Footprint& a, const Footprint& b);

}  // namespace yoke::detail
