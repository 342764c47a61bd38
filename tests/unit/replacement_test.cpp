// Replays on other arrays, on a device that runs nothing until someone waits.
#include "unit/fixtures.hpp"

namespace {

using yoke::Recording;
using yoke::Slice;

struct Replacing : test::Deferred {
    using Ints = yoke::DeviceArray<int>;

    Ints src = holding(1);
    Ints dest = holding(0);
    Recording copy_and_add{queue, [&] {
                               queue.copy(src, dest);
                               run(queue, "add", dest, 10);
                           }};

    [[nodiscard]] Ints holding(int value, int count = n) const {
        Ints array{context, {count}};
        array.set(queue, std::vector(static_cast<std::size_t>(count), value));
        return array;
    }
    [[nodiscard]] std::vector<int> values(const Ints& array) const { return array.get(queue).to_vector(); }
};

}  // namespace

TEST_CASE_METHOD(Replacing, "queued replays each keep their own arrays", "[recording]") {
    // More than a recording keeps prepared.
    const int count = GENERATE(3, 70);
    std::vector<Ints> ring;
    for (int i = 0; i != count; ++i) ring.push_back(holding(i));
    for (int round = 0; round != 3; ++round) {
        for (std::size_t i = 1; i != ring.size(); ++i)
            copy_and_add.replay(queue, {{src, ring[i - 1]}, {dest, ring[i]}});
        run(queue, "add", ring.front(), 1);
    }
    CHECK(values(ring.back()) == all(2 + 10 * (count - 1)));
    CHECK(values(dest) == all(0));
    copy_and_add.replay(queue);
    CHECK(values(dest) == all(11));
}

TEST_CASE_METHOD(Replacing, "arrays can swap places, or stay", "[recording]") {
    copy_and_add.replay(queue, {{src, dest}, {dest, src}});
    CHECK(values(src) == all(10));
    copy_and_add.replay(queue, {{src, src}});
    CHECK(values(dest) == all(20));
}

TEST_CASE_METHOD(Replacing, "a replacement lives as long as its replay, and no longer", "[recording]") {
    const std::size_t in_use = context.pool_usage().in_use;
    for (int value = 0; value != 3; ++value) {
        {
            const Ints other = holding(value);
            for (int i = 0; i != 3; ++i) copy_and_add.replay(other_queue, {{src, other}});
        }
        CHECK(context.pool_usage().in_use == in_use);
        // This takes the same block, and so must wait for the replays.
        static_cast<void>(holding(99));
        context.trim();
        other_queue.finish();
        CHECK(values(dest) == all(value + 10));
    }
}

TEST_CASE_METHOD(Replacing, "a replacement that does not fit is refused, and nothing runs", "[recording]") {
    const auto replace = [&](const yoke::Array& recorded, const yoke::Array& other) {
        copy_and_add.replay(queue, {{recorded, other}});
    };
    const Ints twice = holding(5, 2 * n);
    CHECK_FAILS(InvalidArgument, "replacement 1 is int32 (2048", replace(src, twice));
    CHECK_FAILS(InvalidArgument, "is float32", replace(src, yoke::DeviceArray<float>{context, {n}}));
    CHECK_FAILS(InvalidArgument, "with the strides (2", replace(src, twice.view(Slice{.step = 2})));
    CHECK_FAILS(InvalidArgument, "is in pinned memory", replace(src, yoke::HostArray<int>{context, {n}}));
    CHECK_FAILS(InvalidArgument, "ordinary host memory", replace(src, yoke::HostArray<int>{yoke::Shape{n}}));
    CHECK_FAILS(InvalidArgument, "another context", replace(src, Ints{yoke::Context{context.device()}, {n}}));
    CHECK_FAILS(InvalidArgument, "does not use", replace(holding(0), holding(0)));
    CHECK_FAILS(InvalidArgument, "only a part of the memory that copy", replace(src.view(Slice{1}), holding(0, n - 1)));
    CHECK_FAILS(InvalidArgument, "a view with gaps", replace(src.view(Slice{.step = 2}), dest.view(Slice{.step = 2})));
    CHECK_FAILS(InvalidArgument, "add needs the same offset", replace(dest, twice.view(Slice{n})));
    CHECK_FAILS(InvalidArgument, "replacement 2 stands for some of the same memory as replacement 1",
                copy_and_add.replay(queue, {{src, holding(0)}, {src, holding(0)}}));

    CHECK_FAILS(InvalidArgument, "the limit is 256",
                copy_and_add.replay(queue, std::vector<Recording::Replacement>(257, {src, src})));

    const Ints shared{context, {n}, {.memory = yoke::Memory::shared}};
    const yoke::HostArray<int> access = shared.host_access(queue);
    CHECK_FAILS(InvalidArgument, "host access is open", replace(src, shared));
    CHECK(values(dest) == all(0));
}

TEST_CASE_METHOD(Replacing, "replacements may overlap only where nothing is written", "[recording]") {
    const Ints twice = holding(5, 2 * n);
    CHECK_FAILS(InvalidArgument, "overlaps another array", copy_and_add.replay(queue, {{src, dest}}));
    CHECK_FAILS(InvalidArgument, "overlaps another array", copy_and_add.replay(queue, {{dest, src}}));
    CHECK_FAILS(InvalidArgument, "overlaps another array",
                copy_and_add.replay(queue, {{dest, twice.view(Slice{0, n})}, {src, twice.view(Slice{n - 1, -1})}}));
    copy_and_add.replay(queue, {{dest, twice.view(Slice{0, n})}, {src, twice.view(Slice{n})}});
    CHECK(values(twice.view(Slice{0, n})) == all(15));

    const Ints second = holding(2);
    const Recording two_copies{queue, [&] {
                                   queue.copy(src, dest);
                                   queue.copy(second, twice.view(Slice{n}));
                               }};
    two_copies.replay(queue, {{second, src}});
    CHECK(values(twice.view(Slice{n})) == all(1));
}

TEST_CASE_METHOD(Replacing, "padding follows its array, and a neighbouring view does not", "[recording]") {
    const yoke::ArrayOptions padding{.padded_shape = {4, 8}};
    const Ints padded{context, {3, 5}, padding};
    const Recording fill{queue, [&] { queue.launch(program.kernel("fill"), {{32}, {1}}, padded, 7); }};
    const Ints other{context, {3, 5}, padding};
    fill.replay(queue, {{padded, other}});
    CHECK(values(other) == std::vector(15, 7));
    CHECK_FAILS(InvalidArgument, "lacks the padding",
                fill.replay(queue, {{padded, Ints{context, {3, 5}, {.padded_shape = {3, 8}}}}}));
    CHECK_FAILS(InvalidArgument, "a view with gaps",
                fill.replay(queue, {{padded.view(yoke::all, Slice{0, 2}), other.view(yoke::all, Slice{0, 2})}}));

    const Ints halves = holding(3, 2 * n);
    const Recording zero_both{queue, [&] {
                                  halves.view(Slice{0, n}).zero(queue);
                                  halves.view(Slice{n}).zero(queue);
                              }};
    zero_both.replay(queue, {{halves.view(Slice{n}), src}});
    CHECK(values(src) == all(0));
    CHECK(values(halves.view(Slice{0, n})) == all(0));
    CHECK(values(halves.view(Slice{n})) == all(3));
}

TEST_CASE_METHOD(Replacing, "a recording can hold replays, and keeps their arrays", "[recording]") {
    const Ints last = holding(0);
    const Recording outer{queue, [&] {
                              const Ints between{context, {n}};
                              copy_and_add.replay(queue);
                              copy_and_add.replay(queue, {{src, dest}, {dest, between}});
                              copy_and_add.replay(queue, {{src, between}, {dest, last}});
                          }};
    copy_and_add = Recording{queue, [] {}};
    context.trim();
    CHECK(values(dest) == all(0));
    outer.replay(queue);
    CHECK(values(last) == all(31));
    outer.replay(queue, {{src, holding(5)}});
    CHECK(values(last) == all(35));
}
