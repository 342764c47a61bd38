#include "support/catch.hpp"

#include <complex>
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

TEST_CASE("reshape gives a view, or says why it cannot") {
    const yoke::HostArray<int> array = counting({2, 3, 4});
    CHECK(array.reshape({-1, 2}).shape() == yoke::Shape{12, 2});
    array.reshape({-1})(13) = 99;
    CHECK(array(1, 0, 1) == 99);
    CHECK(array.view(all, all, Slice{0, 2}).reshape({3, 2, 2}).view(1).to_vector() == std::vector{8, 9, 12, 99});
    CHECK(counting({0, 3}).reshape({3, -1}).shape() == yoke::Shape{3, 0});
    CHECK_FAILS(InvalidArgument, "would not be evenly spaced", array.view(all, all, Slice{0, 2}).reshape({-1}));
    CHECK_FAILS(InvalidArgument, "(2, 3, 4) to (5, -1), as their numbers of elements differ", array.reshape({5, -1}));
    CHECK_FAILS(InvalidArgument, "only one extent can be -1", array.reshape({-1, -1}));
    CHECK_FAILS(InvalidArgument, "negative extent", array.reshape({-2, -12}));
    CHECK_FAILS(InvalidArgument, "the -1 could be anything", counting({0}).reshape({0, -1}));
}

TEST_CASE("squeeze drops axes of one element, and windows slide") {
    const yoke::HostArray<int> array = counting({1, 4, 1});
    CHECK(array.squeeze().shape() == yoke::Shape{4});
    CHECK(array.squeeze({-1}).shape() == yoke::Shape{1, 4});
    CHECK_FAILS(InvalidArgument, "cannot squeeze axis 1", array.squeeze({1}));
    CHECK(counting({3, 2}).sliding_windows(2, 0).to_vector() == std::vector{0, 2, 1, 3, 2, 4, 3, 5});
    CHECK_FAILS(InvalidArgument, "a window of 5 does not fit axis 1", array.sliding_windows(5, 1));
    CHECK_FAILS(InvalidArgument, "a window of 0", array.sliding_windows(0));
}

TEST_CASE("reinterpret changes the size along a dense last axis, and complex numbers have parts") {
    using Complex = std::complex<float>;
    const std::vector<float> values{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    const auto reals = yoke::HostArray<const float>::borrow(values.data(), {2, 6});
    const yoke::HostArray<const Complex> pairs{reals.view(all, Slice{2}).reinterpret(yoke::dtype<Complex>)};
    CHECK(pairs.to_vector() == std::vector<Complex>{{2, 3}, {4, 5}, {8, 9}, {10, 11}});
    CHECK(pairs.permute({1, 0}).imag().to_vector() == std::vector<float>{3, 9, 5, 11});
    CHECK(pairs.real()(1, 1) == 10);
    CHECK(pairs.reinterpret(yoke::dtype<std::byte>).shape() == yoke::Shape{2, 16});
    const auto as_pairs = [](const yoke::Array& array) { return array.reinterpret(yoke::dtype<Complex>); };
    CHECK_FAILS(InvalidArgument, "not a whole number of those", as_pairs(reals.view(all, Slice{0, 3})));
    CHECK_FAILS(InvalidArgument, "do not start at multiples", as_pairs(reals.view(all, Slice{1, 3})));
    CHECK_FAILS(InvalidArgument, "not dense", as_pairs(reals.permute({1, 0})));
    CHECK_FAILS(InvalidArgument, "no axis", as_pairs(reals.view(0, 0)));
    CHECK_FAILS(InvalidArgument, "float32 has no real and imaginary parts", yoke::Array{reals}.real());
}
