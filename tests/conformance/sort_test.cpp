#include "conformance/lines.hpp"

#include <numeric>

namespace {

using test::Data;
using test::Line;
using yoke::Array;
using yoke::DeviceArray;

/// The indices that a stable sort gives, with NaN last.
Line order_of(const Line& line, bool descending) {
    std::vector<std::size_t> order(line.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
        return std::isnan(line[b]) ? !std::isnan(line[a]) : descending ? line[a] > line[b] : line[a] < line[b];
    });
    return {order.begin(), order.end()};
}

struct Sorting : test::WithLines {
    /// Whether `got` has the first elements of `moved`, or with none their indices, in the order of the keys.
    bool follows(const Array& keys, const std::optional<Array>& moved, const Array& got,
                 const yoke::SortOptions& options) {
        const std::vector<Line> key_lines = test::lines_of(queue, keys, options.axis);
        const std::vector<Line> moved_lines = test::lines_of(queue, moved.value_or(keys), options.axis);
        const std::vector<Line> got_lines = test::lines_of(queue, got, options.axis);
        bool right = true;
        for (std::size_t i = 0; i != got_lines.size(); ++i) {
            Line expected = order_of(key_lines[i], options.descending);
            expected.resize(got_lines[i].size());
            for (long double& index : expected) index = moved ? moved_lines[i][static_cast<std::size_t>(index)] : index;
            right &= test::same(got_lines[i], expected);
        }
        return right;
    }

    void check_sort(const Array& src, const test::HostedView& dest, const yoke::SortOptions& options) {
        CAPTURE(src.dtype().name(), src.shape(), src.strides(), options.axis, options.descending);
        yoke::sort(queue, src, dest.array, options);
        CHECK(follows(src, src, dest.array, options));
        CHECK(test::only_the_view_changed(queue, dest));
    }

    void check_argsort(const Array& src, const test::HostedView& indices, const yoke::SortOptions& options) {
        CAPTURE(src.dtype().name(), src.shape(), src.strides(), options.axis, options.descending);
        yoke::argsort(queue, src, indices.array, options);
        CHECK(follows(src, std::nullopt, indices.array, options));
        CHECK(test::only_the_view_changed(queue, indices));
    }

    void check_top(const Array& src, std::int64_t k, bool smallest) {
        CAPTURE(src.dtype().name(), src.shape(), k, smallest);
        const test::HostedView top = dense(src.dtype().name().c_str(), src.shape()[0], k);
        const test::HostedView indices = dense("i64", src.shape()[0], k);
        yoke::top_k(queue, src, top.array, indices.array, {.smallest = smallest});
        CHECK(follows(src, src, top.array, {.descending = !smallest}));
        CHECK(follows(src, std::nullopt, indices.array, {.descending = !smallest}));
    }

    Array filled(const char* type, std::int64_t rows, std::int64_t width, Data data) {
        Array array{context, yoke::DType::parse(type), {rows, width}};
        if (array.size() != 0) fill_with(array, data);
        return array;
    }

    void check_both(const char* type, std::int64_t rows, std::int64_t width, Data data) {
        const Array src = filled(type, rows, width, data);
        check_sort(src, dense(type, rows, width), {.descending = random.one_in(2)});
        check_argsort(src, dense("i32", rows, width), {.descending = random.one_in(2)});
    }
};

}  // namespace

TEST_CASE_METHOD(Sorting, "sort and argsort are stable, with NaN last, for any length and data", "[sort]") {
    for (const std::int64_t width : {0, 1, 7, 200, 300, 20'011}) {
        for (const Data data : test::all_data) check_both("f32", 3, width, data);
    }
    check_both("f32", 0, 5, Data::random);
}

TEST_CASE_METHOD(Sorting, "sort orders each kind of dtype", "[sort][float64][thorough]") {
    for (const char* type : {"i8", "f16", "f64"}) {
        for (const bool descending : {false, true})
            check_sort(filled(type, 2, 9001, Data::awkward), dense(type, 2, 9001), {.descending = descending});
    }
    check_both("i64", 5, 7, Data::awkward);
}

TEST_CASE_METHOD(Sorting, "sorts are right in every dtype, by every method", "[sort][float64][gpu]") {
    for (const char* type : {"bool", "u8", "i16", "f16", "u32", "i32", "u64", "i64", "f64"}) {
        for (const std::int64_t width : {50, 30'011}) check_both(type, 3, width, Data::awkward);
    }
    for (const std::int64_t width : {2, 33, 1024, 1025, 4096, 8192, 8193, 700'001})
        check_both("f32", 2, width, Data::awkward);
}

TEST_CASE_METHOD(Sorting, "sorts work along any axis of any view, and in place", "[sort][thorough]") {
    for (const std::int64_t length : {6, 9001}) {
        const test::Extents shape{3, length, 2};
        const test::HostedView src = view_of("i16", shape, false);
        check_sort(src.array, view_of("i16", shape, false), {.axis = 1});
        check_argsort(src.array, view_of("i64", shape, false), {.axis = -2, .descending = true});

        const Array x = filled("f32", 3, length, Data::awkward);
        const Array before = yoke::eval(queue, x);
        yoke::sort(queue, x, x);
        CHECK(follows(before, before, x, {}));
    }
}

TEST_CASE_METHOD(Sorting, "sort_by_key moves values with the keys of an expression", "[sort][thorough]") {
    for (const std::int64_t width : {7, 9001}) {
        const Array x = filled("f32", 2, width, Data::random);
        const Array values = filled(width == 7 ? "c64" : "f16", 2, width, Data::random);
        const yoke::Expression keys = cast<std::int16_t>(x * 20);
        const Array sorted_keys = dense("i16", 2, width).array;
        const Array sorted_values = yoke::eval(queue, values);
        yoke::sort_by_key(queue, keys, sorted_values, sorted_keys, sorted_values);
        const Array stored = yoke::eval(queue, keys);
        CHECK(follows(stored, stored, sorted_keys, {}));
        CHECK(follows(stored, values, sorted_values, {}));
    }
}

TEST_CASE_METHOD(Sorting, "sorts are right however tiles learn their places", "[sort][chain]") {
    const Array src = filled("i16", 2, 30'011, Data::awkward);
    const Array indices = dense("i32", 2, 30'011).array;
    in_other_configurations([&] { yoke::argsort(queue, src, indices); }, [&] { indices.zero(queue); },
                            [&] { CHECK(follows(src, std::nullopt, indices, {})); });
}

TEST_CASE_METHOD(Sorting, "top_k gives the start of a stable sort", "[top][thorough]") {
    for (const Data data : test::all_data) {
        for (const std::int64_t width : {7, 1001, 40'009})
            check_top(filled("f32", 2, width, data), 5, random.one_in(2));
        check_top(filled("f32", 2, 5001, data), 700, random.one_in(2));
    }
    check_top(filled("f32", 2, 7, Data::awkward), 0, false);
    check_top(filled("f32", 2, 7, Data::awkward), 7, false);
}

TEST_CASE_METHOD(Sorting, "top_k copes with too few numbers, and with all its winners in one work-item", "[top]") {
    const Array mostly_nan =
        yoke::eval(queue, where(filled("f32", 2, 5001, Data::random) > 0.999F, 1.0F, yoke::cast<float>(NAN)));
    for (const std::int64_t k : {15, 700}) check_top(mostly_nan, k, false);

    // Every work-item's share but a few is small, so the first bound lets most of those few through.
    std::vector<float> values = random.values<float>(400'000);
    for (std::size_t i = 0; i != values.size(); ++i) values[i] += i / 4 % 32 == 3 ? 10.0F : 0.0F;
    check_top(upload(values).reshape({20, -1}), 15, false);
}

TEST_CASE_METHOD(Sorting, "top_k keeps one element or very many, of a line that is cut into segments", "[top]") {
    for (const std::int64_t k : {1, 16}) check_top(filled("i64", 1, 70'001, Data::awkward), k, false);
    check_top(filled("f32", 1, 70'001, Data::random), 256, true);
}

TEST_CASE_METHOD(Sorting, "top_k is right in other dtypes and sizes", "[top][float64][gpu]") {
    for (const char* type : {"u8", "f16", "i32", "f64"}) {
        for (const std::int64_t k : {1, 256, 257})
            check_top(filled(type, 3, 50'021, Data::awkward), k, random.one_in(2));
    }
    check_top(filled("f32", 1, 3'000'001, Data::random), 100, false);
}

TEST_CASE_METHOD(Sorting, "sorts refuse what does not fit", "[sort][top]") {
    const DeviceArray<float> x{context, {2, 3}};
    const DeviceArray<int> whole{context, {2, 3}};
    const Array complexes{context, yoke::dtype<std::complex<float>>, {2, 3}};
    const auto first_two = [](const Array& array) { return array.view(yoke::all, yoke::Slice{0, 2}); };
    CHECK_FAILS(InvalidArgument, "complex64, which has no order", yoke::sort(queue, complexes, complexes));
    CHECK_FAILS(InvalidArgument, "dest must be float32", yoke::sort(queue, x, whole));
    CHECK_FAILS(InvalidArgument, "axis", yoke::sort(queue, x.view(0, 0), x.view(0, 0)));
    CHECK_FAILS(InvalidArgument, "indices must hold integers", yoke::argsort(queue, x, x));
    CHECK_FAILS(InvalidArgument, "values of shape (2, 2) do not broadcast",
                yoke::sort_by_key(queue, x, first_two(whole), x, whole));
    CHECK_FAILS(InvalidArgument, "sorted_keys and sorted_values overlap", yoke::sort_by_key(queue, x, x, x, x));
    CHECK_FAILS(InvalidArgument, "room for 3 along axis 1, but src has only 2",
                yoke::top_k(queue, first_two(x), x, whole));
    CHECK_FAILS(InvalidArgument, "indices must be int32 of shape (2, 2)", yoke::top_k(queue, x, first_two(x), whole));
    CHECK_FAILS(InvalidArgument, "reshape src to one axis", yoke::top_k(queue, x, x.view(0), whole.view(0)));
}

TEST_CASE_METHOD(Sorting, "sorts stay within small arrays", "[sort][top][simulated]") {
    check_both("f32", 3, 7, Data::awkward);
    check_argsort(filled("i16", 1, 601, Data::random), dense("i32", 1, 601), {});
    check_top(filled("f32", 2, 601, Data::random), 5, false);
}

DEVICE_TEST("a kernel of one's own can scan and sort in a work-group", "[sort][scan][simulated]") {
    const yoke::Program program = context.compile(R"(
        #include <yoke/device/scan.h>
        #include <yoke/device/sort.h>
        DEVICE_FN bool is_greater(int a, int b) { return a > b; }
        DEVICE_FN int sum_of(int a, int b) { return a + b; }
        DEFINE_WORK_GROUP_SORT(sort_down, int, is_greater, 2)
        DEFINE_WORK_GROUP_SCAN(sum_before, int, sum_of, 0)
        KERNEL void run(GLOBAL int* x, GLOBAL int* sums) {
            LOCAL_DECL int scratch[SORT_SCRATCH(32, 2)];
            const int id = get_global_id(0);
            int own[2] = {x[2 * id], x[2 * id + 1]}, total;
            sort_down(own, 16, scratch);
            sums[id] = sum_before(own[0] + own[1], 16, scratch, &total) - total;
            x[2 * id] = own[0];
            x[2 * id + 1] = own[1];
        })",
                                                  {.sub_groups = info.capabilities.sub_group_size <= 32});
    std::vector<int> values(64);
    for (int& value : values) value = random.between(-20, 20);
    const auto x = upload(values);
    const auto sums = poisoned<int>(32);
    queue.launch(program.kernel("run"), {{32}, {32}}, x, sums);
    std::vector<int> expected;
    for (auto team = values.begin(); team != values.end(); team += 32) {
        std::sort(team, team + 32, std::greater{});
        for (auto own = team; own != team + 32; own += 2) expected.push_back(-std::accumulate(own, team + 32, 0));
    }
    CHECK(download(x) == values);
    CHECK(download(sums) == expected);
}
