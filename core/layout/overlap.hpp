// Whether two strided sets of elements share a byte.
#pragma once

#include <yoke/shape.hpp>

#include <cstdint>

namespace yoke {
inline namespace v2 {
namespace detail {

/// The bytes that an array touches. Everything is in bytes, and `start` is where element (0, 0, ...) lies.
struct Footprint {
    Shape shape;
    Strides strides;
    std::int64_t start = 0;
    std::int64_t element_bytes = 1;
};

/// Exact for views such as the two halves of a matrix, or its odd and even columns. The general question is hard, so
/// past a fixed amount of work the answer is yes.
bool may_overlap(const Footprint& a, const Footprint& b);

}  // namespace detail
}  // namespace v2
}  // namespace yoke
