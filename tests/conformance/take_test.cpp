#include "conformance/lines.hpp"
#include "support/system.hpp"

namespace {

using test::Line;
using yoke::Array;
using yoke::DeviceArray;

struct Indexing : test::WithLines {
    /// Indices for an axis, of which some count from the end. With no guard to report them, some are out of range.
    DeviceArray<int> indices_for(int extent, const yoke::Shape& shape) {
        const DeviceArray<int> indices{context, shape};
        const int beyond = std::getenv("YOKE_CHECK") != nullptr ? 0 : 2;
        std::vector<int> values(static_cast<std::size_t>(indices.size()));
        for (int& value : values) value = random.between(-extent - beyond, extent - 1 + beyond);
        indices.set(queue, values);
        return indices;
    }

    static long double* named(Line& line, long double index) {
        const auto extent = static_cast<long double>(line.size());
        return index < -extent || index >= extent ? nullptr
                                                  : &line[static_cast<std::size_t>(index < 0 ? index + extent : index)];
    }

    /// The indices have one axis, or as many as `src`.
    void check_take(const Array& src, const Array& indices, std::int64_t axis) {
        const bool along = indices.rank() != 1;
        const Array got = yoke::eval(queue, along ? take_along_axis(src, indices, axis) : take(src, indices, axis));
        std::vector<Line> lines = test::lines_of(queue, src, axis);
        const std::vector<Line> index_lines = test::lines_of(queue, indices, along ? axis : 0);
        for (std::size_t i = 0; i != lines.size(); ++i) {
            Line taken = index_lines[along ? i : 0];
            for (long double& index : taken) index = named(lines[i], index) != nullptr ? *named(lines[i], index) : 0;
            lines[i] = taken;
        }
        CHECK(test::lines_of(queue, got, axis) == lines);
    }

    void check_scatter_add(const test::HostedView& dest, const Array& indices, std::int64_t axis) {
        const bool along = indices.rank() != 1;
        yoke::fill(queue, dest.array, 2);
        const Array values = indices_for(3, along ? indices.shape() : take(dest.array, indices, axis).shape());
        std::vector<Line> lines = test::lines_of(queue, dest.array, axis);
        const std::vector<Line> index_lines = test::lines_of(queue, indices, along ? axis : 0);
        const std::vector<Line> value_lines = test::lines_of(queue, values, axis);
        for (std::size_t i = 0; i != lines.size(); ++i) {
            for (std::size_t j = 0; j != value_lines[i].size(); ++j) {
                if (long double* const total = named(lines[i], index_lines[along ? i : 0][j]))
                    *total += value_lines[i][j];
            }
        }
        yoke::scatter_add(queue, dest.array, indices, values, axis);
        CAPTURE(dest.array.dtype().name(), dest.array.strides(), axis);
        CHECK(test::lines_of(queue, dest.array, axis) == lines);
        CHECK(test::only_the_view_changed(queue, dest));
    }
};

}  // namespace

TEST_CASE_METHOD(Indexing, "take and take_along_axis read any axis of any view", "[take][thorough]") {
    for (const std::int64_t axis : {0, 1, 2}) {
        const Array src = view_of("i16", {5, 7, 133}, axis == 0).array;
        std::vector<std::int64_t> shape{5, 7, 133};
        const auto extent = static_cast<int>(std::exchange(shape[static_cast<std::size_t>(axis)], 11));
        check_take(src, indices_for(extent, {11}), axis);
        check_take(src, indices_for(extent, yoke::Shape{shape}), axis);
    }
}

TEST_CASE_METHOD(Indexing, "take fuses with what it takes from and with what follows", "[take][thorough]") {
    const auto x = upload<float>({1, 2, 3, 4, 5, 6}).reshape({2, 3});
    const auto indices = upload<std::int8_t>({2, -3, 1, 1}).reshape({2, 2});
    const auto result = [&](const yoke::Expression& value) { return download(yoke::eval<float>(queue, value)); };
    const yoke::Expression fused = sum(take(roll(x, 1, 1) * x.view(0) + yoke::arange<float>(3), indices), {2});
    CHECK(result(fused) == std::vector<float>{11, 6, 23, 18});
    CHECK(yoke::on(queue, DeviceArray<float>{context, {2, 2}}).explain(fused).size() ==
          (std::getenv("YOKE_CHECK") != nullptr ? 3 : 1));
    CHECK(result(take(x - amax(x, {0}), -1) + take(x, 1, 1)) == std::vector<float>{-1, 5});
    CHECK(result(take_along_axis(x, argmax(x, {1}, yoke::keepdims))) == std::vector<float>{3, 6});
    CHECK(take(x, indices, 0).shape() == yoke::Shape{2, 2, 3});
    yoke::on(queue, x) = take(x, yoke::arange(3) - 1);
    CHECK(download(x) == std::vector<float>{3, 1, 2, 6, 4, 5});
}

TEST_CASE_METHOD(Indexing, "scatter_add adds every value, in any view and dtype", "[scatter][thorough]") {
    check_scatter_add(view_of("f32", {3, 40}, false), indices_for(40, {3, 1001}), 1);
    check_scatter_add(view_of("i64", {301, 5}), indices_for(301, {40}), 0);
    check_scatter_add(view_of("i16", {7, 3}, false), indices_for(7, {40}), 0);
    const auto z = upload<std::complex<float>>({{1, 1}, {2, 3}});
    yoke::scatter_add(queue, z, where(real(z) < 3, 1, 0), z);
    CHECK(download(z) == std::vector<std::complex<float>>{{1, 1}, {5, 7}});
}

TEST_CASE_METHOD(Indexing, "put stores values, which may come from its destination", "[scatter][simulated]") {
    const auto x = upload<int>({1, 2, 3, 4, 5, 6}).reshape({2, 3});
    yoke::put(queue, x, upload<std::int64_t>({-1, 0}), x.view(yoke::all, yoke::Slice{0, 2}));
    CHECK(download(x) == std::vector{2, 2, 1, 5, 5, 4});
    yoke::put(queue, x, upload<std::uint8_t>({1, 0, 1}).reshape({1, 3}), 9, 0);
    CHECK(download(x) == std::vector{2, 9, 1, 9, 5, 9});
}

TEST_CASE("an index that is out of range touches nothing, and guard mode reports it", "[take][scatter][guard]") {
    for (const bool guarded : {false, true}) {
        const test::ScopedVariable variable{"YOKE_CHECK", guarded ? "1" : "0"};
        const yoke::Context context{yoke::default_device()};
        const yoke::CommandQueue queue{context};
        const auto x = DeviceArray<int>::full(queue, {3}, 7);
        const auto indices = DeviceArray<std::uint64_t>::full(queue, {3}, 2);
        const yoke::Recording taking{queue, [&] { yoke::on(queue, x) = take(x, indices); }};
        taking.replay(queue);
        yoke::fill(queue, indices.view(1), UINT64_MAX);
        if (guarded) {
            CHECK_FAILS(Error, "take_indices gave AT an index that is out of range", taking.replay(queue));
            CHECK_FAILS(Error, "out of range: -4 on axis 0", yoke::put(queue, x, -4, 1));
            CHECK_FAILS(Error, "out of range: 3 on axis 2", yoke::eval(queue, take(x.reshape({1, 1, 3}), 3)));
        } else {
            taking.replay(queue);
            yoke::put(queue, x, indices, 1);
            CHECK(x.get(queue).to_vector() == std::vector{7, 0, 1});
        }
    }
}

TEST_CASE_METHOD(Indexing, "indexing refuses what does not fit", "[take][scatter]") {
    const DeviceArray<float> x{context, {2, 3}};
    const DeviceArray<int> indices{context, {4}};
    CHECK_FAILS(InvalidArgument, "must be integers, but are float32", take(x, x));
    CHECK_FAILS(InvalidArgument, "must be integers, but are bool", take(x, indices > 0));
    CHECK_FAILS(InvalidArgument, "as many axes as the shape (2, 3)", take_along_axis(x, indices));
    CHECK_FAILS(InvalidArgument, "do not broadcast", take_along_axis(x, indices.reshape({4, 1})));
    CHECK_FAILS(InvalidArgument, "has no elements", take(x.view(yoke::Slice{0, 0}), indices, 0));
    CHECK_FAILS(InvalidArgument, "values of shape (2, 3) do not broadcast to the shape (2, 4)",
                yoke::put(queue, x, indices, x));
    CHECK_FAILS(InvalidArgument, "cast the values", yoke::scatter_add(queue, indices, 0, 0.5));
    CHECK_FAILS(InvalidArgument, "repeats its elements", yoke::put(queue, x.view(0).broadcast_to({2, 3}), 0, 1));
}
