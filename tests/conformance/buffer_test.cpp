#include "conformance/fixture.hpp"

#include <algorithm>

namespace {

using Bytes = std::vector<std::byte>;

yoke::Box::Layout random_layout(test::Random& random, const yoke::Box& box) {
    const auto slack = [&](std::size_t most) { return random.one_in(3) ? 0 : random.between(std::size_t{0}, most); };
    const std::size_t row_pitch = box.width + slack(9);
    return {slack(100), row_pitch, row_pitch * (box.rows + slack(2)) + (random.one_in(4) ? 5 : 0)};
}

std::size_t at(const yoke::Box::Layout& layout, std::size_t x, std::size_t y, std::size_t z) {
    return layout.offset + z * layout.slice_pitch + y * layout.row_pitch + x;
}

struct Buffers : OnDevice {
    [[nodiscard]] yoke::Buffer holding(const Bytes& bytes, yoke::Memory memory) const {
        yoke::Buffer buffer{context, bytes.size(), memory};
        queue.write(bytes, buffer, {bytes.size()});
        return buffer;
    }

    [[nodiscard]] Bytes contents(const yoke::Buffer& buffer) const {
        Bytes bytes(buffer.size());
        queue.read(buffer, bytes, {bytes.size()});
        return bytes;
    }
};

}  // namespace

TEST_CASE_METHOD(Buffers, "boxes of 1 to 3 dimensions are copied, read and written, and nothing else is") {
    const std::vector kinds{yoke::Memory::device, yoke::Memory::device, yoke::Memory::pinned, yoke::Memory::host};
    for (int round = 0; round < 300; ++round) {
        yoke::Box box{random.between(std::size_t{1}, 70)};
        if (round % 3 >= 1) box.rows = random.between(std::size_t{1}, 9);
        if (round % 3 >= 2) box.slices = random.between(std::size_t{1}, 5);
        box.src = random_layout(random, box);
        box.dest = random_layout(random, box);
        // The last row has no padding after it.
        const Bytes src = random.values<std::byte>(at(box.src, box.width, box.rows - 1, box.slices - 1));
        Bytes expected = random.values<std::byte>(at(box.dest, box.width, box.rows - 1, box.slices - 1) +
                                                  (round % 2 == 0 ? 0U : 7U));

        CAPTURE(round, box.width, box.rows, box.slices);
        const yoke::Buffer dest = holding(expected, random.pick(kinds));
        queue.copy(holding(src, random.pick(kinds)), dest, box);
        for (std::size_t z = 0; z < box.slices; ++z) {
            for (std::size_t y = 0; y < box.rows; ++y)
                std::copy_n(&src[at(box.src, 0, y, z)], box.width, &expected[at(box.dest, 0, y, z)]);
        }
        REQUIRE((contents(dest) == expected));
    }
}

TEST_CASE_METHOD(Buffers, "a box that does not fit is refused") {
    const yoke::Buffer buffer{context, 100};
    Bytes host(100);
    CHECK_FAILS(InvalidArgument, "past the source's 100 bytes",
                queue.read(buffer, host, {.width = 100, .src = {.offset = 1}}));
    CHECK_FAILS(InvalidArgument, "past the destination's 100",
                queue.write(host, buffer, {.width = 10, .rows = 10, .dest = {.row_pitch = 11}}));
    CHECK_FAILS(InvalidArgument, "row pitch 4 is less than the width 5", queue.read(buffer, host, {5, 2, 1, {0, 4}}));
    CHECK_FAILS(InvalidArgument, "slice pitch 9", queue.read(buffer, host, {5, 2, 2, {0, 5, 9}}));
    CHECK_FAILS(InvalidArgument, "reaches past", queue.read(buffer, host, {1, 3, 1, {0, SIZE_MAX / 2 + 1}}));
    CHECK_FAILS(InvalidArgument, "cannot address device memory", buffer.host());
}

TEST_CASE_METHOD(Buffers, "zeroing touches exactly its bytes, at any alignment") {
    for (int round = 0; round < 60; ++round) {
        Bytes expected(random.between(std::size_t{1}, 200), std::byte{0xab});
        const std::size_t begin = random.between(std::size_t{0}, expected.size());
        const std::size_t count = random.between(std::size_t{0}, expected.size() - begin);
        const yoke::Buffer buffer = holding(expected, round % 4 == 0 ? yoke::Memory::pinned : yoke::Memory::device);
        yoke::Array{buffer, yoke::dtype<std::byte>, {count}, {.offset = static_cast<std::int64_t>(begin)}}.zero(queue);
        std::fill_n(expected.data() + begin, count, std::byte{});
        CHECK((contents(buffer) == expected));
        queue.zero(buffer);
        CHECK((contents(buffer) == Bytes(expected.size())));
    }
}

DEVICE_TEST("padded arrays are set, got, copied and zeroed without touching the padding", "[simulated]") {
    const yoke::Shape shape{3, 5, 7};
    const yoke::Shape padded{4, 6, 9};
    const std::vector<int> values = random.values<int>(3 * 5 * 7);
    const yoke::DeviceArray<int> array{context, shape, {.padded_shape = padded}};
    const yoke::DeviceArray<int> storage{array.buffer(), padded};
    CHECK(array.strides() == yoke::Strides{54, 9, 1});
    std::vector<int> expected(4 * 6 * 9, -1);
    storage.set(queue, expected);
    const auto place = [](std::size_t i) { return i / 35 * 54 + i / 7 % 5 * 9 + i % 7; };

    array.set(queue, values);
    for (std::size_t i = 0; i < values.size(); ++i) expected[place(i)] = values[i];
    CHECK(download(storage) == expected);
    CHECK(download(array) == values);

    const yoke::HostArray<int> pinned{context, shape, {.padded_shape = {3, 8, 8}}};
    const yoke::DeviceArray<int> other{context, shape, {.padded_shape = {3, 5, 16}}};
    queue.copy(array, other);
    queue.copy(other, pinned);
    array.zero(queue);
    queue.finish();
    CHECK(pinned.to_vector() == values);
    CHECK(pinned(2, -1, 3) == values[2 * 35 + 4 * 7 + 3]);
    for (std::size_t i = 0; i < values.size(); ++i) expected[place(i)] = 0;
    CHECK(download(storage) == expected);
}

DEVICE_TEST("empty and rank-0 arrays work") {
    const yoke::DeviceArray<float> empty{context, {3, 0}};
    empty.set(queue, std::vector<float>{});
    empty.zero(queue);
    queue.copy(empty, yoke::HostArray<float>{context, {3, 0}});
    CHECK(empty.get(queue).shape() == yoke::Shape{3, 0});

    const yoke::DeviceArray<float> scalar{context, {}};
    scalar.set(queue, std::vector{2.5F});
    CHECK(scalar.get(queue)() == 2.5F);
}

DEVICE_TEST("a mismatch names both sides, and changes nothing") {
    const auto array = upload(std::vector{1, 2, 3});
    CHECK_FAILS(InvalidArgument, "has 3 elements, but the host range has 2", array.set(queue, std::vector{1, 2}));
    CHECK_FAILS(InvalidArgument, "shape (1, 3) to one of shape (3,)", queue.copy(yoke::HostArray<int>{{1, 3}}, array));
    CHECK_FAILS(InvalidArgument, "float32 to one of dtype int32", queue.copy(yoke::HostArray<float>{{3}}, array));
    CHECK_FAILS(InvalidArgument, "dtype is int32, not float32", yoke::DeviceArray<float>{yoke::Array{array}});
    CHECK_FAILS(InvalidArgument, "cannot be in device memory", yoke::HostArray<int>{array});
    CHECK_FAILS(InvalidArgument, "needs 16 bytes from element 0 on, but the buffer has 12",
                yoke::DeviceArray<int>{array.buffer(), {4}});
    CHECK_FAILS(InvalidArgument, "from element -1", yoke::DeviceArray<int>{array.buffer(), {1}, {.offset = -1}});
    CHECK_FAILS(InvalidArgument, "(3, 4) does not fit in the padded shape (3, 3)",
                yoke::DeviceArray<int>{context, {3, 4}, {.padded_shape = {3, 3}}});
    CHECK_FAILS(OutOfMemory, "allows at most", yoke::Buffer{context, info.total_memory + 1});
    CHECK(download(array) == std::vector{1, 2, 3});
}

DEVICE_TEST("arrays that die under queued work do not disturb it") {
    const yoke::CommandQueue other{context};
    const auto busy = upload(std::vector{1U});
    std::vector<yoke::DeviceArray<int>> results;
    for (int round = 0; round < 40; ++round) {
        const yoke::CommandQueue& on = round % 2 == 0 ? queue : other;
        const yoke::HostArray<int> pinned{context, {5000}};
        const yoke::DeviceArray<int> temporary{context, {5000}};
        std::fill_n(pinned.data(), 5000, round);
        if (round % 4 == 0) on.launch(spinner(), {{1}, {1}}, busy, 100'000);
        on.copy(pinned, temporary);
        on.copy(temporary, results.emplace_back(context, yoke::Shape{5000}));
    }
    other.finish();
    for (int round = 0; const auto& result : results) CHECK((download(result) == std::vector(5000, round++)));
}

DEVICE_TEST("allocating more than there is throws, and leaves the context usable",
            "[large][driver-errors][whole-device]") {
    std::vector<yoke::Buffer> held;
    const auto exhaust = [&] {
        for (int i = 0; i < 33; ++i) held.emplace_back(context, info.total_memory / 32);
    };
    CHECK_FAILS(OutOfMemory, "cannot allocate", exhaust());
    held.clear();
    context.trim();
    CHECK(download(upload(std::vector{1, 2})) == std::vector{1, 2});
}
