#include "conformance/fixture.hpp"

using yoke::Side;
using Field = yoke::HaloArray<int>;

DEVICE_TEST("exchanging axis by axis makes a field periodic, corners included", "[simulated]") {
    struct Case {
        yoke::Shape shape;
        yoke::Shape halo;
    };
    for (const auto& [shape, halo] :
         {Case{{7}, {2}}, Case{{5, 37}, {1, 3}}, Case{{4, 3, 33}, {2, 0, 1}}, Case{{2, 3, 2}, {2, 1, 2}}}) {
        const yoke::HostArray<int> values{shape};
        random.fill(values.buffer().host());
        const Field field{queue, shape, halo, values};
        for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
            queue.copy(field.edge(axis, Side::high), field.ghost(axis, Side::low));
            queue.copy(field.edge(axis, Side::low), field.ghost(axis, Side::high));
        }
        std::vector<int> expected;
        for (std::int64_t cell = 0; cell < field.whole().size(); ++cell) {
            std::int64_t source = 0;
            std::int64_t rest = cell;
            for (std::size_t axis = shape.rank(); axis-- > 0; rest /= shape[axis] + 2 * halo[axis]) {
                const std::int64_t index = rest % (shape[axis] + 2 * halo[axis]) - halo[axis];
                source += (index + shape[axis]) % shape[axis] * values.strides()[axis];
            }
            expected.push_back(values.data()[source]);
        }
        CHECK(download(field.whole()) == expected);
    }
}

DEVICE_TEST("a halo array starts as zeros, and takes values for its interior or its whole") {
    static_cast<void>(poisoned<int>(12));
    CHECK(download(Field{queue, {1, 2}, {1, 1}}.whole()) == std::vector(12, 0));
    CHECK(download(Field{queue, {1, 2}, {1, 1}, std::vector{7, 8}}.whole()) ==
          std::vector{0, 0, 0, 0, 0, 7, 8, 0, 0, 0, 0, 0});

    const Field field{queue, {1, 2}, {1, 1}, std::vector{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}};
    CHECK(download(field.interior()) == std::vector{5, 6});
    CHECK(download(field.ghost(0, Side::high)) == std::vector{8, 9, 10, 11});
    CHECK(download(field.edge(1, Side::high)) == std::vector{2, 6, 10});
    const yoke::HostArray<int> pinned{context, {2, 2}};
    queue.copy(field.region({-1, 1}, {2, 2}), pinned);
    queue.finish();
    CHECK(pinned.to_vector() == std::vector{2, 3, 6, 7});
}

DEVICE_TEST("a kernel finds a halo array's cells by its pitch") {
    const Field field{queue, {3, 50}, {1, 2}};
    CHECK(field.pitch() == 64);
    const char* source = "KERNEL void f(GLOBAL int* cells, int64_t pitch) { cells[(1 + 2) * pitch + 2 + 49] = 5; }";
    queue.launch(context.compile(source).kernel("f"), {{1}, {1}}, field.whole(), field.pitch());
    CHECK(field.interior().get(queue)(2, 49) == 5);
}

DEVICE_TEST("a thin domain has a halo wider than its interior, but no edge along that axis") {
    const Field field{queue, {1, 2}, {2, 1}, std::vector{7, 8}};
    yoke::fill(queue, field.ghost(0, Side::high), 1);
    queue.copy(field.edge(1, Side::low), field.ghost(1, Side::high));
    CHECK(download(field.whole()) == std::vector{0, 0, 0, 0, 0, 0, 0, 0, 0, 7, 8, 7, 1, 1, 1, 1, 1, 1, 1, 1});
    CHECK_FAILS(InvalidArgument, "axis 0 has no edge to send", field.edge(0, Side::low));
}

DEVICE_TEST("a halo array refuses what does not fit") {
    const Field field{queue, {4, 5}, {1, 1}};
    CHECK_FAILS(InvalidArgument, "the same 1 to 3 axes", Field{queue, {4, 5}, {1}});
    CHECK_FAILS(InvalidArgument, "the same 1 to 3 axes", Field{queue, {1, 1, 1, 1}, {0, 0, 0, 0}});
    CHECK_FAILS(InvalidArgument, "the halo (-1, 1) does not fit", Field{queue, {4, 5}, {-1, 1}});
    CHECK_FAILS(InvalidArgument, "21 values fit neither the interior (4, 5) nor the whole (6, 7)",
                field.set(queue, std::vector(21, 0)));
    CHECK_FAILS(InvalidArgument, "shape (5, 4) fit neither", field.set(queue, yoke::HostArray<int>{{5, 4}}));
    CHECK_FAILS(InvalidArgument, "no axis 2", field.edge(2, Side::low));
    CHECK_FAILS(InvalidArgument, "is not within", field.region({-2, 0}, {1, 1}));
    CHECK_FAILS(InvalidArgument, "is not within", field.region({0, 0}, {1, 7}));
}
