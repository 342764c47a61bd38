#include "support/catch.hpp"

#include <numeric>

using yoke::all;
using yoke::Slice;

namespace {

yoke::HostArray<int> counting(const yoke::Shape& shape) {
    yoke::HostArray<int> array{shape};
    std::iota(array.data(), array.data() + array.size(), 0);
    return array;
}

}  // namespace

TEST_CASE("slices pick what Python's do") {
    // Each expectation is Python's list(range(6))[start:stop:step].
    const auto pick = [](const Slice& slice) { return counting({6}).view(slice).to_vector(); };
    CHECK(pick({}) == std::vector{0, 1, 2, 3, 4, 5});
    CHECK(pick({1, 5, 2}) == std::vector{1, 3});
    CHECK(pick({-2}) == std::vector{4, 5});
    CHECK(pick({-100, 100, 4}) == std::vector{0, 4});
    CHECK(pick({.step = -1}) == std::vector{5, 4, 3, 2, 1, 0});
    CHECK(pick({100, -100, -4}) == std::vector{5, 1});
    CHECK(pick({4, 0, -2}) == std::vector{4, 2});
    CHECK(pick({.stop = -3, .step = -1}) == std::vector{5, 4});
    CHECK(pick({INT64_MIN, INT64_MAX, INT64_MAX}) == std::vector{0});
    CHECK(pick({.step = INT64_MIN}) == std::vector{5});
    for (const Slice& nothing : {Slice{3, 3}, {4, 2}, {6}, {2, 4, -1}, {-100, {}, -1}, {5, -1, -1}})
        CHECK(pick(nothing).empty());
}

TEST_CASE("integers, new axes, permutations and broadcasts work as NumPy's do") {
    const yoke::HostArray<int> array = counting({2, 3, 4});
    CHECK(array.view(1, -1, 0)() == 20);
    CHECK(array.view(all, 1).to_vector() == std::vector{4, 5, 6, 7, 16, 17, 18, 19});
    CHECK(array.view(yoke::new_axis, 0, all, yoke::new_axis).shape() == yoke::Shape{1, 3, 1, 4});
    CHECK(array.permute({2, 0, -2})(3, 1, 2) == array(1, 2, 3));
    CHECK(array.view(Slice{.step = -1}).view(0, Slice{1}).view(Slice{.step = -1}, 1).to_vector() ==
          std::vector{21, 17});
    CHECK(yoke::HostArray<int>{array.view(0, all, Slice{1, 2}).broadcast_to({1, 3, 2})}.to_vector() ==
          std::vector{1, 1, 5, 5, 9, 9});

    CHECK(array.view(1).contiguous());
    CHECK(!array.view(all, Slice{0, 2}).contiguous());
    CHECK(array.view(all, Slice{0, 2}).padded_shape() == yoke::Shape{2, 3, 4});
    CHECK_FAILS(InvalidArgument, "has no padded shape", array.view(all, 0).padded_shape());
}

TEST_CASE("a bad index names the axis and the shape") {
    const yoke::HostArray<int> array = counting({2, 3});
    CHECK_FAILS(InvalidArgument, "the index 3 is out of range for axis 1 of an array of shape (2, 3)",
                array.view(0, 3));
    CHECK_FAILS(InvalidArgument, "the index -3 is out of range", array.view(-3));
    CHECK_FAILS(InvalidArgument, "is out of range", array.view(SIZE_MAX));
    CHECK_FAILS(InvalidArgument, "the slice of axis 1 has a step of 0", array.view(all, Slice{.step = 0}));
    CHECK_FAILS(InvalidArgument, "3 indices are too many", array.view(0, 0, 0));
    CHECK_FAILS(InvalidArgument, "at most 8 axes", array.view(std::vector<yoke::Index>(7, yoke::new_axis)));
    CHECK_FAILS(InvalidArgument, "(0, 0) is not a permutation", array.permute({0, 0}));
    CHECK_FAILS(InvalidArgument, "cannot broadcast the shape (2, 3) to (2, 4)", array.broadcast_to({2, 4}));
    CHECK_FAILS(InvalidArgument, "the index (2, 0) is not in", array(2, 0));
    CHECK_FAILS(InvalidArgument, "the index (1,) is not in", array(1));
    CHECK_FAILS(InvalidArgument, "overflows",
                yoke::HostArray<int>::borrow(array.data(), {3}, yoke::Strides{INT64_MAX / 2}));
    CHECK_FAILS(InvalidArgument, "null pointer", yoke::HostArray<int>::borrow(nullptr, {3}));
}

TEST_CASE("no view of memory that was borrowed as const can be written") {
    const std::array values{1, 2, 3};
    const yoke::Array borrowed = yoke::Array::borrow(values.data(), yoke::dtype<int>, {3});
    CHECK(yoke::HostArray<const int>{borrowed}(2) == 3);
    CHECK_FAILS(InvalidArgument, "borrows const memory", yoke::HostArray<int>{borrowed.view(yoke::Slice{1})});
    CHECK_FAILS(InvalidArgument, "borrows const memory", yoke::HostArray<int>{borrowed.buffer(), {3}});
}
