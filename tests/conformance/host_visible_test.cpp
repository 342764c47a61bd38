// Shared and mapped memory.
#include "conformance/fixture.hpp"
#include "support/system.hpp"

#include <sstream>

namespace {

constexpr yoke::ArrayOptions shared{.memory = yoke::Memory::shared};
using Ints = yoke::DeviceArray<int>;

struct HostVisible : OnDevice {
    yoke::Kernel add = context
                           .compile(
                               "KERNEL void add(GLOBAL int* to, GLOBAL const int* from) {"
                               "to[get_global_id(0)] += from[get_global_id(0)]; }")
                           .kernel("add");
};

std::ptrdiff_t open_descriptors() {
    return std::distance(test::fs::directory_iterator{"/proc/self/fd"}, {});
}

std::string mapping_flags(const void* memory) {
    const auto address = reinterpret_cast<std::uintptr_t>(memory);
    std::istringstream mappings{test::read_file("/proc/self/smaps")};
    bool inside = false;
    for (std::string line; std::getline(mappings, line);) {
        if (const std::size_t dash = line.find('-'); dash < line.find(' ')) {
            inside =
                std::stoull(line, nullptr, 16) <= address && address < std::stoull(line.substr(dash + 1), nullptr, 16);
        }
        if (inside && line.starts_with("VmFlags")) return line;
    }
    return {};
}

}  // namespace

TEST_CASE_METHOD(HostVisible, "shared memory starts as zeros, a scalar, a host array or another array", "[shared]") {
    const std::vector<int> values = random.values<int>(35);
    const auto host = yoke::HostArray<const int>::borrow(values.data(), {5, 7});
    CHECK(Ints::copy_of(queue, host, shared).host_access(queue).to_vector() == values);
    // This one gets the block that the last one wrote.
    CHECK(Ints{context, {5, 7}, shared}.host_access(queue).to_vector() == std::vector(35, 0));
    CHECK(Ints::full(queue, {5, 7}, -3, {{5, 8}, yoke::Memory::shared}).host_access(queue).to_vector() ==
          std::vector(35, -3));
    CHECK(Ints::copy_of(queue, upload(values), shared).host_access(queue).to_vector() == values);
    CHECK(Ints{context, {0}, shared}.host_access(queue).size() == 0);
}

TEST_CASE_METHOD(HostVisible, "the host and the device take turns at shared memory", "[shared]") {
    const yoke::Buffer raw{context, 4096, yoke::Memory::shared};
    const Ints array{raw, {4, 16}, {.padded_shape = {4, 32}}};
    const auto ones = Ints::full(queue, {128}, 1);
    const yoke::CommandQueue other{context};
    for (int round = 0; round < 20; ++round) {
        array.host_access(queue)(3, -1) += 100;
        other.launch(spinner(), {{1}, {1}}, yoke::DeviceArray<unsigned>::full(other, {1}, 1), 20'000);
        other.launch(add, {{128}, {32}}, array, ones);
    }
    const yoke::HostArray<int> column = array.view(yoke::all, 15).host_access(queue);
    CHECK(column.to_vector() == std::vector{20, 20, 20, 2020});
    CHECK(array.host_access(queue)(0, 0) == 20);
    CHECK(Ints::copy_of(queue, column).get(queue)(3) == 2020);

    CHECK_FAILS(InvalidArgument, "host access is still open", queue.launch(add, {{1}, {1}}, array, ones));
    CHECK_FAILS(InvalidArgument, "host access is still open", array.zero(queue));
    CHECK_FAILS(InvalidArgument, "host access is still open", array.get(queue));
    CHECK_FAILS(InvalidArgument, "only through host_access", raw.host());
    CHECK_FAILS(InvalidArgument, "this is device memory", ones.host_access(queue));
}

TEST_CASE_METHOD(HostVisible, "a launch sees what the host wrote to a mapped array, with no copy", "[mapped]") {
    const yoke::MappedArray<int> mapped{context, {3, 30}, {.padded_shape = {3, 32}}};
    CHECK(mapped.host().padded_shape() == mapped.device().padded_shape());
    queue.zero(mapped.device().buffer());
    const auto sums = Ints::full(queue, {96}, 0);
    std::vector<int> expected(96);
    for (int round = 0; round < 1000; ++round) {
        for (std::size_t i = 0; i < 90; ++i) {
            const int value = random.between(-1000, 1000);
            mapped.host()(i / 30, i % 30) = value;
            expected[i / 30 * 32 + i % 30] += value;
        }
        queue.launch(add, {{96}, {32}}, sums, mapped.device());
        queue.finish();
    }
    CHECK(download(sums) == expected);
    CHECK(download(mapped.device()) == mapped.host().to_vector());
    CHECK_FAILS(InvalidArgument, "cannot be in device memory", yoke::MappedArray<int>{sums});
}

DEVICE_TEST("mapped memory is of the kind that the device names, and never pinned memory in disguise") {
    using Kind = yoke::MappedMemory::Kind;
    const yoke::MappedMemory mapped = info.mapped_memory();
    if (mapped.kind == Kind::none) {
        CHECK(!mapped.reason.empty());
        CHECK_FAILS(Unsupported, mapped.reason, yoke::MappedArray<int>{context, {1}});
    } else if (mapped.kind == Kind::host) {
        CHECK((info.capabilities.host_memory || info.platform == "Oclgrind"));
    } else {
        CHECK(!info.capabilities.host_memory);
    }
}

DEVICE_TEST("Vulkan's mapped memory is the device's own, and leaks no descriptors", "[vulkan]") {
    // Linux marks a mapping of the card's memory with the flag "io".
    CHECK_CONTAINS(mapping_flags(yoke::MappedArray<int>{context, {1000}}.host().data()), " io ");
    CHECK(mapping_flags(yoke::HostArray<int>{context, {1000}}.data()).find(" io ") == std::string::npos);

    const auto cycle = [&] {
        yoke::MappedArray<int>{context, {1 << 20}}.device().zero(queue);
        context.trim();
    };
    cycle();
    const std::ptrdiff_t before = open_descriptors();
    for (int i = 0; i < 20; ++i) cycle();
    CHECK(open_descriptors() == before);
}

DEVICE_TEST("a context that has had mapped memory ends, and a new one can have more", "[mapped]") {
    for (int round = 0; round < 2; ++round) {
        const yoke::CommandQueue own{yoke::Context{context.device()}};
        const yoke::MappedArray<int> mapped{own.context(), {1}};
        mapped.host()(0) = round + 5;
        CHECK(mapped.device().get(own)(0) == round + 5);
    }
}

// Otherwise the tests of mapped memory would only be skipped on the backend that had lost it.
DEVICE_TEST("a card that has mapped memory on one backend has it on the other", "[gpu]") {
    for (const yoke::Device& other : yoke::devices()) {
        if (other.info().identity != info.identity) continue;
        CAPTURE(info.mapped_memory().reason, other.info().mapped_memory().reason);
        CHECK(other.info().mapped_memory().kind == info.mapped_memory().kind);
    }
}
