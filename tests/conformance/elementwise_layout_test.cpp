// Where element-wise statements read and write. They use integers, so that whole buffers can be compared exactly.
#include "conformance/hosted_view.hpp"
#include "support/spaces.hpp"

namespace {

using test::HostedView;
using Rows = HostedView::Rows;
using yoke::Slice;

struct Laying : OnDevice {
    /// Set to run another configuration than the default.
    std::optional<yoke::Config> config;

    /// The default on a GPU, and the same kernel on a CPU.
    void use_work_groups() {
        config = {{"GROUP", info.platform == "rusticl" ? 32 : 128}, {"VECTORS", 2}, {"INDEX_BITS", 32}};
    }

    yoke::TuningProblem problem_of(const yoke::Array& dest, const yoke::Expression& value) {
        return yoke::on(queue, dest).tuning_problem(value);
    }

    void assign(const yoke::Array& dest, const yoke::Expression& value) {
        if (config) return problem_of(dest, value).prepare(*config)(queue);
        yoke::on(queue, dest) = value;
    }

    /// `dest = dest * 3 + a`, where element `source(i)` of `a` goes with element `i`.
    template <typename T, typename A>
    bool is_right(const HostedView& dest, const HostedView& a, const yoke::Array& operand, const auto& source) {
        assign(dest.array, dest.array * 3 + operand);
        for (std::size_t i = 0; i < dest.size(); ++i) {
            dest.expect(i, static_cast<T>(dest.get<T>(i) * 3U + a.get<A>(source(i))));
        }
        return dest.as_expected();
    }

    template <typename T, typename A = T, typename Where = Rows>
    bool is_right(const Where& of_dest, const Where& of_a) {
        const HostedView a{*this, yoke::dtype<A>, of_a};
        return is_right<T, A>({*this, yoke::dtype<T>, of_dest}, a, a.array, std::identity{});
    }

    template <typename T>
    void check_broadcasts(std::int64_t rows, std::int64_t cols) {
        CAPTURE(rows, cols);
        const HostedView dest{*this, yoke::dtype<T>, Rows{rows, cols, cols}};
        const HostedView a{*this, yoke::dtype<T>, Rows{cols, rows, rows}};
        const HostedView row{*this, yoke::dtype<T>, Rows{1, cols, cols}};
        const HostedView column{*this, yoke::dtype<T>, Rows{rows, 1, 1}};
        const auto width = static_cast<std::size_t>(cols);
        CHECK(is_right<T, T>(dest, row, row.array.view(0), [&](std::size_t i) { return i % width; }));
        CHECK(is_right<T, T>(dest, column, column.array, [&](std::size_t i) { return i / width; }));
        CHECK(is_right<T, T>(dest, a, a.array.permute({1, 0}),
                             [&](std::size_t i) { return i % width * column.size() + i / width; }));
    }

    /// `dest` is 3-D, and its operand is stored with the axes in reverse. The statement and a copy each fill it.
    template <typename T, typename A = T>
    void check_reversed_axes(std::size_t slabs, std::size_t rows, std::size_t cols, std::int64_t offset = 0) {
        CAPTURE(sizeof(T), slabs, rows, cols, offset);
        const auto count = static_cast<std::int64_t>(slabs * rows * cols);
        HostedView dest{*this, yoke::dtype<T>, Rows{1, count, count}};
        const HostedView a{*this, yoke::dtype<A>, Rows{1, count, count, offset}};
        dest.array = yoke::Array{dest.array.buffer(), yoke::dtype<T>, {slabs, rows, cols}};
        const yoke::Array operand =
            yoke::Array{a.array.buffer(), yoke::dtype<A>, {cols, rows, slabs}, {.offset = offset}}.permute({2, 1, 0});
        const auto source = [&](std::size_t i) {
            return (i % cols * rows + i / cols % rows) * slabs + i / cols / rows;
        };
        CHECK(is_right<T, A>(dest, a, operand, source));
        if constexpr (std::is_same_v<T, A>) {
            queue.copy(operand, dest.array);
            for (std::size_t i = 0; i != dest.size(); ++i) dest.expect(i, a.get<T>(source(i)));
            CHECK(dest.as_expected());
        }
    }

    void check_rows() {
        if (!config) CHECK(is_right<std::uint8_t>({0, 3, 3}, {0, 3, 3}));
        for (const std::int64_t n : {1, 2, 15, 17, 255, 1023, 1025, 4095, 4096, 4097, 16385, 65537}) {
            for (const std::int64_t offset : {0, 1, 6}) {
                CAPTURE(n, offset);
                CHECK(is_right<std::uint8_t>({1, n, n, offset}, {1, n, n, 1}));
                CHECK(is_right<std::uint32_t, std::uint16_t>({1, n, n, offset}, {1, n, n}));
            }
        }
        for (const Rows& rows : {Rows{5003, 3, 4}, {3, 5003, 5008}, {31, 257, 259, 3}}) {
            CAPTURE(rows.count, rows.width);
            CHECK(is_right<std::uint16_t>(rows, {rows.count, rows.width, rows.width}));
        }
    }
};

}  // namespace

TEST_CASE_METHOD(Laying, "statements are right for awkward lengths, offsets and pitches", "[elementwise]") {
    if (GENERATE(false, true)) use_work_groups();
    check_rows();
}

TEST_CASE_METHOD(Laying, "statements broadcast rows and columns, and read transposed views", "[elementwise]") {
    if (GENERATE(false, true)) use_work_groups();
    check_broadcasts<std::uint32_t>(67, 131);
    check_broadcasts<std::uint32_t>(3, 4099);
    check_broadcasts<std::uint32_t>(4099, 3);
}

TEST_CASE_METHOD(Laying, "an operand that lies across the rows is read in tiles, whole or ragged", "[elementwise]") {
    use_work_groups();
    check_reversed_axes<std::uint32_t>(264, 3, 100);
    check_reversed_axes<std::uint32_t>(524, 1, 16);
    check_reversed_axes<std::uint32_t>(64, 5, 132, 1);
    check_reversed_axes<std::uint32_t>(67, 3, 131);
    check_reversed_axes<std::uint64_t, std::uint8_t>(161, 2, 19);
    check_reversed_axes<std::uint8_t>(48, 3, 176);
    check_reversed_axes<std::uint64_t, std::uint16_t>(34, 3, 70);
}

TEST_CASE_METHOD(Laying, "several transposed operands take turns at one tile", "[elementwise][simulated]") {
    use_work_groups();
    constexpr std::size_t rows = 68;
    constexpr std::size_t cols = 76;
    const HostedView dest{*this, yoke::dtype<std::uint32_t>, Rows{rows, cols, cols}};
    const HostedView a{*this, yoke::dtype<std::uint32_t>, Rows{cols, rows, rows}};
    const HostedView b{*this, yoke::dtype<std::uint16_t>, Rows{cols, rows, rows}};
    assign(dest.array, a.array.permute({1, 0}) - b.array.permute({1, 0}));
    for (std::size_t i = 0; i != dest.size(); ++i) {
        const std::size_t source = i % cols * rows + i / cols;
        dest.expect(i, a.get<std::uint32_t>(source) - b.get<std::uint16_t>(source));
    }
    CHECK(dest.as_expected());
}

TEST_CASE_METHOD(Laying, "statements are right on random views of any rank", "[elementwise]") {
    if (GENERATE(false, true)) use_work_groups();
    // Each pair of views may need a kernel of its own, which takes a CPU a second to compile.
    for (int round = 0; round < (info.kind == yoke::DeviceKind::cpu ? 1 : 4); ++round) {
        for (const test::Extents& shape : {test::Extents{}, {131}, {67, 5, 71}, {2, 3, 2, 3, 2, 3, 2, 5}}) {
            CAPTURE(shape, round);
            const test::ViewRecipe of_dest{random, shape, random.one_in(2)};
            const test::ViewRecipe of_a{random, shape, false};
            CHECK(is_right<std::uint32_t, std::uint32_t>(of_dest, of_a));
        }
    }
}

TEST_CASE_METHOD(Laying, "statements are right in every configuration", "[elementwise]") {
    const Rows of_dest{67, 1031, 1033, 1};
    const Rows of_a{67, 1031, 1031};
    const HostedView dest{*this, yoke::dtype<std::uint16_t>, of_dest};
    for (const yoke::Config& each : test::configurations(problem_of(dest.array, dest.array + 1).space)) {
        CAPTURE(each.to_string());
        config = each;
        CHECK(is_right<std::uint16_t>(of_dest, of_a));
    }
}

TEST_CASE_METHOD(Laying, "statements stay within small arrays", "[elementwise][simulated]") {
    use_work_groups();
    for (const std::int64_t n : {269, 270, 271, 272}) CHECK(is_right<std::uint8_t>({1, n, n, 1}, {1, n, n, 2}));
    CHECK(is_right<std::uint16_t>({3, 131, 133}, {3, 131, 131}));
    check_broadcasts<std::uint32_t>(3, 67);
    check_broadcasts<std::uint32_t>(67, 3);
    check_reversed_axes<std::uint32_t>(12, 3, 36);
    check_reversed_axes<std::uint32_t>(35, 2, 37);
}

TEST_CASE_METHOD(Laying, "a destination that overlaps an operand gets NumPy's result", "[elementwise]") {
    constexpr int n = 300;
    const std::vector<unsigned> old = random.values<unsigned>(n * n);
    const yoke::DeviceArray<unsigned> m{context, {n, n}};
    const auto is = [&](const yoke::Array& dest, const yoke::Array& operand, const auto& added) {
        m.set(queue, old);
        yoke::on(queue, dest) += operand;
        std::vector<unsigned> expected = old;
        for (std::size_t i = 0; i < old.size(); ++i) {
            if (const std::optional<std::size_t> from = added(i / n, i % n)) expected[i] += old[*from];
        }
        return download(m) == expected;
    };
    using From = std::optional<std::size_t>;
    CHECK(is(m, m, [](auto r, auto c) { return r * n + c; }));
    CHECK(is(m, m.permute({1, 0}), [](auto r, auto c) { return c * n + r; }));
    CHECK(is(m, m.view(0), [](auto, auto c) { return c; }));
    CHECK(is(m.view(Slice{1}), m.view(Slice{0, -1}), [](auto r, auto c) { return r == 0 ? From{} : r * n + c - n; }));
    CHECK(is(m.view(yoke::all, Slice{1}), m.view(yoke::all, Slice{0, -1}),
             [](auto r, auto c) { return c == 0 ? From{} : r * n + c - 1; }));
    CHECK(is(m.view(yoke::all, 2), m.view(Slice{.step = -1}, 2),
             [](auto r, auto c) { return c != 2 ? From{} : (n - 1 - r) * n + 2; }));

    // The halves interleave in memory but share nothing, so they need no temporary array.
    context.trim();
    const std::size_t blocks = context.pool_usage().blocks;
    yoke::on(queue, m.view(yoke::all, Slice{0, n / 2})) += m.view(yoke::all, Slice{n / 2});
    CHECK(context.pool_usage().blocks == blocks);
}

TEST_CASE_METHOD(Laying, "statements and fills work on shared memory", "[elementwise][shared]") {
    const yoke::DeviceArray<unsigned> a{context, {3, 50}, {{3, 64}, yoke::Memory::shared}};
    yoke::fill(queue, a, 5);
    a.host_access(queue)(2, 49) = 7;
    yoke::on(queue, a) += a;
    std::vector expected(150, 10U);
    expected.back() = 14;
    const yoke::HostArray<unsigned> host = a.host_access(queue);
    CHECK_FAILS(InvalidArgument, "host access is still open", yoke::on(queue, a) += a);
    CHECK(host.to_vector() == expected);
}

TEST_CASE_METHOD(Laying, "statements and fills reach past 2^32 elements", "[elementwise][gpu][large]") {
    constexpr std::int64_t rows = 65537;
    constexpr std::int64_t cols = 65539;
    const yoke::DeviceArray<std::uint8_t> m{context, {rows, cols}};
    const std::vector down = random.values<std::uint8_t>(rows);
    const std::vector across = random.values<std::uint8_t>(cols);
    yoke::fill(queue, m, 3);
    yoke::on(queue, m) += upload(down).view(yoke::all, yoke::new_axis) * upload(across);
    yoke::on(queue, m) *= 5;
    const yoke::Array got = m.get(queue);
    const std::byte* element = got.buffer().host().data();
    std::int64_t wrong = 0;
    for (const std::uint8_t y : down) {
        for (const std::uint8_t x : across) wrong += *element++ != static_cast<std::byte>((3 + y * x) * 5) ? 1 : 0;
    }
    CHECK(wrong == 0);
}
