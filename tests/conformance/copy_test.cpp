#include "array/copy/plan.hpp"
#include "conformance/fixture.hpp"
#include "conformance/random_views.hpp"

#include <cstring>
#include <map>

namespace {

using Bytes = std::vector<std::byte>;
using yoke::Memory;
using yoke::detail::Place;

/// Memory of some kind, and what it should hold.
struct Storage {
    yoke::CommandQueue queue;  // One of the memory's own context.
    yoke::Buffer buffer;
    Bytes expected;

    [[nodiscard]] bool is_as_expected() const {
        Bytes actual(expected.size());
        queue.read(buffer, actual, {actual.size()});
        return actual == expected;
    }
};

struct Copying : OnDevice {
    /// Of another backend, if the same card has two.
    yoke::CommandQueue foreign_queue{yoke::Context{[this] {
        for (const yoke::Device& device : yoke::devices()) {
            const yoke::DeviceInfo& other = device.info();
            if (other.identity == info.identity && other.backend != info.backend && other.unusable_reason.empty())
                return device;
        }
        return context.device();
    }()}};
    std::map<std::string, int> paths;

    Storage make_storage(std::int64_t bytes, Memory memory, bool foreign) {
        const yoke::CommandQueue& owner = foreign ? foreign_queue : queue;
        Storage storage{
            owner, {owner.context(), static_cast<std::size_t>(bytes), memory}, random.values<std::byte>(bytes)};
        owner.write(storage.expected, storage.buffer, {storage.expected.size()});
        return storage;
    }

    Storage random_storage(std::int64_t bytes) {
        Memory memory = random.pick<Memory>({Memory::device, Memory::device, Memory::device, Memory::pinned,
                                             Memory::pinned, Memory::host, Memory::host});
        const bool foreign = random.one_in(12);
        if (memory == Memory::device && !foreign && random.one_in(5)) {
            if (info.capabilities.shared_memory != yoke::SharedMemory::none) memory = Memory::shared;
            if (info.mapped_memory().kind != yoke::MappedMemory::Kind::none && random.one_in(2))
                memory = Memory::mapped;
        }
        return make_storage(bytes, memory, foreign);
    }

    test::Extents random_shape() {
        test::Extents shape(random.between(std::size_t{0}, random.one_in(4) ? 8 : 3));
        for (std::int64_t& extent : shape) extent = random.between(1, shape.size() > 3 ? 3 : 20);
        // Now and then enough rows, or bytes, that the planner chooses otherwise.
        if (!shape.empty() && shape.size() <= 2 && random.one_in(6))
            shape[random.between(std::size_t{0}, shape.size() - 1)] *= 257;
        return shape;
    }

    void count_path(const yoke::Array& src, const yoke::Array& dest) {
        const auto place = [this](const yoke::Array& array) {
            if (array.memory() == Memory::host) return Place::pageable;
            const bool own = array.buffer().context() == context;
            if (array.memory() == Memory::pinned) return own ? Place::pinned : Place::pageable;
            return own ? Place::device : Place::foreign;
        };
        const yoke::detail::Region region =
            yoke::detail::region_of({src.shape(), src.strides(), src.offset()},
                                    {dest.shape(), dest.strides(), dest.offset()}, src.dtype().size);
        const bool same = src.buffer() == dest.buffer();
        const yoke::detail::CopyRoute route{place(src), place(dest), same, same && may_overlap(region),
                                            info.capabilities.host_memory};
        ++paths[std::string{name(plan_copy(region, route).path)}];
    }

    /// Copies between two views, which start so many elements into their storage, and updates what is expected.
    void copy(yoke::DType dtype, const test::ViewRecipe& from, Storage& src, std::int64_t src_offset,
              const test::ViewRecipe& to, Storage& dest, std::int64_t dest_offset) {
        const auto at = [&](std::int64_t element) { return static_cast<std::size_t>(element) * dtype.size; };
        const auto view = [&](const test::ViewRecipe& recipe, const Storage& storage, std::int64_t offset) {
            const bool borrow = storage.buffer.memory() == Memory::host && random.one_in(2);
            return borrow ? recipe.borrow(&storage.buffer.host()[at(offset)], dtype)
                          : recipe.apply(storage.buffer, dtype, offset);
        };
        const yoke::Array src_view = view(from, src, src_offset);
        const yoke::Array dest_view = view(to, dest, dest_offset);
        count_path(src_view, dest_view);
        queue.copy(src_view, dest_view);
        queue.finish();

        const Bytes before = src.expected;
        const std::vector<std::int64_t> read = from.places();
        const std::vector<std::int64_t> written = to.places();
        for (std::size_t i = 0; i < read.size(); ++i) {
            std::memcpy(&dest.expected[at(dest_offset + written[i])], &before[at(src_offset + read[i])], dtype.size);
        }
    }

    yoke::DType random_dtype() {
        return yoke::DType::parse(
            random.pick<const char*>({"u8", "i16", "f32", "f32", "c64", "c128", "opaque3", "opaque24"}));
    }
};

constexpr std::int64_t guard = 16;

}  // namespace

TEST_CASE_METHOD(Copying, "random pairs of views copy as a plain loop does, on every path") {
    for (int round = 0; round < 3000; ++round) {
        const test::Extents shape = random_shape();
        const yoke::DType dtype = random_dtype();
        const bool plain = random.one_in(3);
        const test::ViewRecipe from{random, shape, plain};
        const test::ViewRecipe to = random.one_in(8) ? from : test::ViewRecipe{random, shape, plain};
        const std::int64_t bytes =
            (std::max(from.span(), to.span()) + 2 * guard) * static_cast<std::int64_t>(dtype.size);
        Storage src = random_storage(bytes);
        std::optional<Storage> other;
        Storage& dest = random.one_in(5) ? src : other.emplace(random_storage(bytes));
        const auto offset = [&] { return random.one_in(2) ? guard : random.between(std::int64_t{0}, 2 * guard); };
        CAPTURE(round, yoke::Shape{shape}, dtype.name(), src.buffer.memory(), dest.buffer.memory());
        const std::int64_t src_offset = offset();
        copy(dtype, from, src, src_offset, to, dest, offset());
        REQUIRE(dest.is_as_expected());
        REQUIRE(src.is_as_expected());
    }
    for (const char* path : {"flat", "rectangular", "kernel", "packed", "bounced", "staged", "host", "relayed"}) {
        CAPTURE(path);
        CHECK(paths[path] >= 50);
    }
}

TEST_CASE_METHOD(Copying, "random views are zeroed, and nothing around them is", "[simulated]") {
    for (int round = 0; round < 500; ++round) {
        const yoke::DType dtype = random_dtype();
        const test::ViewRecipe recipe{random, random_shape(), random.one_in(3)};
        const auto size = static_cast<std::int64_t>(dtype.size);
        Storage storage = random_storage((recipe.span() + 2 * guard) * size);
        CAPTURE(round);
        recipe.apply(storage.buffer, dtype, guard).zero(storage.queue);
        for (const std::int64_t place : recipe.places())
            std::fill_n(storage.expected.begin() + (guard + place) * size, size, std::byte{});
        REQUIRE(storage.is_as_expected());
    }
}

TEST_CASE_METHOD(Copying, "copies of several chunks are right between every two kinds of memory", "[large]") {
    const yoke::DType dtype = yoke::DType::parse("opaque48");
    const std::vector<std::pair<Memory, bool>> kinds{
        {Memory::device, false}, {Memory::pinned, false}, {Memory::host, false}, {Memory::device, true}};
    for (const auto& [src_memory, src_foreign] : kinds) {
        const test::Extents shape{3, 401, 307};
        const test::ViewRecipe from{random, shape, true};
        Storage src = make_storage((from.span() + guard) * 48, src_memory, src_foreign);
        for (const auto& [memory, foreign] : kinds) {
            const test::ViewRecipe to{random, shape, random.one_in(2)};
            Storage dest = make_storage(to.span() * 48, memory, foreign);
            copy(dtype, from, src, 0, to, dest, 0);
            CHECK(dest.is_as_expected());
        }
        // A shift within one buffer goes piece by piece, in the direction that keeps its source intact.
        copy(dtype, from, src, 0, from, src, 5);
        copy(dtype, from, src, 7, from, src, 0);
        CHECK(src.is_as_expected());
    }
}

DEVICE_TEST("a copy of any size stages through at most 128 MiB, and get pins none of its result", "[large]") {
    const yoke::Context fresh{context.device()};
    const yoke::CommandQueue own{fresh};
    for (const std::int64_t count : {1 << 16, 1 << 20, 5 << 20, 20 << 20}) {
        const std::vector<std::uint64_t> values = random.values<std::uint64_t>(count);
        const yoke::DeviceArray<std::uint64_t> array{fresh, {count}};
        const yoke::DeviceArray<std::uint64_t> reversed = array.view(yoke::Slice{.step = -1});
        reversed.set(own, values);
        const yoke::HostArray<std::uint64_t> result = reversed.get(own);
        CHECK(result.memory() == Memory::host);
        CHECK(std::equal(values.begin(), values.end(), result.data()));
        CHECK(fresh.pool_usage().peak <= 2 * array.bytes() + (64U << 20U));
    }
    CHECK(fresh.pool_usage(Memory::pinned).peak > 0);
    CHECK(fresh.pool_usage(Memory::pinned).peak <= 96U << 20U);
}

DEVICE_TEST("a large download at an odd address changes nothing around it", "[large]") {
    const std::vector<std::uint8_t> values = random.values<std::uint8_t>((33 << 20) + 77);
    std::vector<std::uint8_t> expected(values.size() + 200, 0xa5);
    std::vector<std::uint8_t> got = expected;
    std::ranges::copy(values, expected.begin() + 101);
    upload(values).get(queue, std::span{got}.subspan(101, values.size()));
    CHECK((got == expected));
}

DEVICE_TEST("an upload that is long enough to try both ways of staging is right, from an odd address", "[gpu][large]") {
    const std::vector<std::uint8_t> values = random.values<std::uint8_t>((std::size_t{400} << 20U) + 78);
    const std::span sent = std::span{values}.subspan(3);
    const auto array = poisoned<std::uint8_t>(sent.size());
    array.set(queue, sent);
    CHECK(std::ranges::equal(download(array), sent));
}

DEVICE_TEST("copies of more than 4 GiB are right", "[gpu][large]") {
    constexpr std::int64_t rows = 70'001;
    constexpr std::int64_t cols = 16'411;
    const auto value_at = [](std::int64_t i) { return static_cast<std::uint32_t>(i * 0x9e3779b1 >> 7); };
    const yoke::HostArray<std::uint32_t> host{{rows, cols}};
    std::uint32_t* const values = host.data();
    for (std::int64_t i = 0; i < rows * cols; ++i) values[i] = value_at(i);
    REQUIRE(host.bytes() > std::size_t{4} << 30U);

    const auto first = yoke::DeviceArray<std::uint32_t>::copy_of(queue, host);
    const auto second = yoke::DeviceArray<std::uint32_t>::copy_of(queue, first);
    const yoke::DeviceArray<std::uint32_t> padded{context, {rows, cols}, {.padded_shape = {rows, cols + 2}}};
    queue.copy(second.view(yoke::Slice{.step = -1}), padded);
    host.zero(queue);
    padded.view(yoke::Slice{.step = -1}).get(queue, host);
    std::int64_t wrong = 0;
    for (std::int64_t i = 0; i < rows * cols; ++i) wrong += values[i] != value_at(i) ? 1 : 0;
    CHECK(wrong == 0);

    CHECK(padded.view(yoke::Slice{-2}, 5).get(queue).to_vector() == std::vector{value_at(cols + 5), value_at(5)});

    // A small command far into a buffer must not land near its start.
    const yoke::Slice last_rows{-2};
    const yoke::Slice some_cols{3, 8};
    queue.copy(first.view(-1), second.view(-2));
    CHECK(second.view(-2, 7).get(queue)() == value_at((rows - 1) * cols + 7));
    queue.copy(first.view(last_rows, some_cols), padded.view(last_rows, some_cols));
    CHECK(padded.view(-1, 7).get(queue)() == value_at((rows - 1) * cols + 7));
    padded.view(last_rows, some_cols).set(queue, std::vector(10, 77U));
    CHECK(padded.view(-1, 7).get(queue)() == 77);
    second.view(-1, some_cols).zero(queue);
    CHECK(second.view(-1, yoke::Slice{7, 9}).get(queue).to_vector() ==
          std::vector{0U, value_at((rows - 1) * cols + 8)});
    first.zero(queue);
    CHECK(yoke::reduce(queue, first, yoke::Reduction::max()) == 0);
    context.trim();
}

DEVICE_TEST("what cannot be written is refused") {
    const std::vector values{1, 2, 3};
    const auto array = upload(values);
    CHECK_FAILS(InvalidArgument, "borrows const memory",
                array.get(queue, yoke::HostArray<const int>::borrow(values.data(), {3})));
    CHECK_FAILS(InvalidArgument, "repeat or interleave", array.broadcast_to({2, 3}).zero(queue));
    CHECK_FAILS(InvalidArgument, "another context", array.zero(yoke::CommandQueue{yoke::Context{context.device()}}));
    CHECK(yoke::DeviceArray<int>{array.broadcast_to({2, 3})}.get(queue).to_vector() == std::vector{1, 2, 3, 1, 2, 3});
}

DEVICE_TEST("a broadcast pinned source is repeated on the device") {
    const yoke::HostArray<int> row{context, {3}};
    std::ranges::copy(std::vector{5, 6, 7}, row.data());
    const auto array = yoke::DeviceArray<int>::copy_of(queue, row.broadcast_to({3'000'001, 3}));
    const std::vector<int> values = download(array);
    CHECK(std::ranges::count(values, 6) == 3'000'001);
    CHECK(values.back() == 7);
}
