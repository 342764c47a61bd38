#include <yoke/shape.hpp>

#include "base/fail.hpp"

namespace yoke {
inline namespace v2 {

Shape::Shape(std::span<const std::int64_t> extents) {
    for (const std::int64_t extent : extents) push_back(extent);
}

void Shape::push_back(std::int64_t extent) {
    if (rank_ == max_rank) fail("an array can have at most {} axes", max_rank);
    values_[rank_++] = extent;
}

std::string Shape::to_string() const {
    std::string text = "(";
    for (std::size_t axis = 0; axis < rank_; ++axis) text += fmt::format("{}{}", axis == 0 ? "" : ", ", values_[axis]);
    return text + (rank_ == 1 ? ",)" : ")");
}

void Shape::throw_no_axis(std::size_t axis) const {
    fail("the shape {} has no axis {}", to_string(), axis);
}

}  // namespace v2
}  // namespace yoke
