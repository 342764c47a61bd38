#include "conformance/fixture.hpp"
#include "conformance/vendor.hpp"
#include "support/system.hpp"

#include <future>

namespace {

using Ints = yoke::DeviceArray<int>;

/// Sets every int of a buffer with the vendor's own call.
void fill_natively(const yoke::CommandQueue& queue, const Ints& array, int value) {
    const yoke::CurrentContext current{queue.context()};
    void* memory = yoke::native_handle(array.buffer());
    void* stream = yoke::native_handle(queue);
    const std::size_t zero = 0;
    REQUIRE((queue.context().device().info().backend == "cuda"
                 ? test::call({"libcuda.so.1"}, "cuMemsetD32Async", memory, value, array.bytes() / sizeof value, stream)
                 : test::call({"libOpenCL.so.1"}, "clEnqueueFillBuffer", stream, memory, &value, sizeof value, zero,
                              array.bytes(), 0, nullptr, nullptr)) == 0);
}

}  // namespace

DEVICE_TEST("native code works on Yoke's memory and queue, and is as safe as Yoke's own") {
    const Ints array{context, {777}};
    fill_natively(queue, array, 7);
    CHECK(download(array) == std::vector(777, 7));

    queue.launch(spinner(), {{1}, {1}}, upload(std::vector{1U}), 3'000'000);
    fill_natively(queue, Ints{context, {5555}}, 1);
    const yoke::CommandQueue other{context};
    const Ints next{context, {5555}};
    next.set(other, std::vector(5555, 2));
    queue.finish();
    CHECK((download(next) == std::vector(5555, 2)));
}

DEVICE_TEST("native contexts, queues, events and memory are adopted") {
    const Ints original = poisoned<int>(100);
    const yoke::Context adopted = yoke::adopt_context(context.device(), yoke::native_handle(context));
    CHECK(yoke::native_handle(adopted) == yoke::native_handle(context));
    const yoke::CommandQueue same_queue = yoke::adopt_queue(adopted, yoke::native_handle(queue));
    const Ints same_array{yoke::adopt_buffer(adopted, yoke::native_handle(original.buffer()), 400), {100}};
    same_queue.launch(adopted.compile("KERNEL void f(GLOBAL int* p) { p[get_global_id(0)] = 4; }").kernel("f"),
                      {{100}, {10}}, same_array);
    CHECK(download(original) == std::vector(100, 4));

    queue.launch(spinner(), {{1}, {1}}, upload(std::vector{1U}), 2'000'000);
    original.zero(queue);
    const yoke::Event zeroed = queue.marker();
    const yoke::Event same_event = yoke::adopt_event(adopted, yoke::native_handle(zeroed));
    const yoke::CommandQueue other{adopted};
    other.wait_for(same_event);
    CHECK(same_array.get(other).to_vector() == std::vector(100, 0));
    CHECK(same_event.done());
}

DEVICE_TEST("a native handle that is null or too small is not adopted", "[driver-errors]") {
    const Ints original = poisoned<int>(100);
    CHECK_FAILS(InvalidArgument, "cannot adopt 1073741824 bytes",
                yoke::adopt_buffer(context, yoke::native_handle(original.buffer()), 1 << 30));
    CHECK_FAILS(InvalidArgument, "null buffer", yoke::adopt_buffer(context, nullptr, 4));
    CHECK_FAILS(InvalidArgument, "null context", yoke::adopt_context(context.device(), nullptr));
}

DEVICE_TEST("another context's OpenCL objects are not adopted", "[opencl]") {
    const yoke::Context other{context.device()};
    CHECK_FAILS(InvalidArgument, "another context", yoke::adopt_queue(other, yoke::native_handle(queue)));
    CHECK_FAILS(InvalidArgument, "another context", yoke::adopt_event(other, yoke::native_handle(queue.marker())));
    CHECK_FAILS(InvalidArgument, "another context",
                yoke::adopt_buffer(other, yoke::native_handle(poisoned<int>(1).buffer()), 4));
    CHECK_FAILS(InvalidArgument, "without profiling",
                yoke::adopt_queue(context, yoke::native_handle(queue), {.profiling = true}));
}

DEVICE_TEST("CUDA's default stream is adopted, and so is memory at an odd address", "[cuda]") {
    const yoke::CommandQueue default_stream = yoke::adopt_queue(context, nullptr);
    const std::vector<int> values = random.values<int>(4 * 5000 + 1);
    const Ints original = upload(values);
    const yoke::Buffer shifted =
        yoke::adopt_buffer(context, static_cast<int*>(yoke::native_handle(original.buffer())) + 1, 80'000);
    CHECK(shifted.alignment() == 4);
    const Ints reversed{context, {5000, 4}};
    default_stream.copy(Ints{shifted, {5000, 4}}.view(yoke::Slice{.step = -1}), reversed);
    CHECK(reversed.get(default_stream)(4999, 0) == values[1]);
}

DEVICE_TEST("registered host memory is an end of queued copies, and its owner is kept until they end") {
    const std::vector<int> values = random.values<int>(100'003);
    const Ints array{context, {values.size()}};
    auto owner = std::make_shared<std::vector<int>>(values);
    const std::weak_ptr<void> watch = owner;
    queue.launch(spinner(), {{1}, {1}}, upload(std::vector{1U}), 2'000'000);
    {
        const yoke::Buffer registered =
            yoke::register_host_memory(context, std::as_writable_bytes(std::span{*owner}), owner);
        CHECK(registered.memory() == yoke::Memory::pinned);
        queue.copy(yoke::HostArray<int>{registered, array.shape()}, array);
    }
    owner.reset();
    CHECK(!watch.expired());
    queue.finish();
    CHECK(watch.expired());

    // With no owner the last handle waits, so the memory can be read, and registered again, straight away.
    for (int round = 0; round < 2; ++round) {
        std::vector<int> result(values.size());
        queue.copy(array,
                   yoke::HostArray<int>{yoke::register_host_memory(context, std::as_writable_bytes(std::span{result})),
                                        array.shape()});
        CHECK((result == values));
    }
}

DEVICE_TEST("callbacks run after the work, in order, and may use Yoke", "[threads]") {
    const yoke::HostArray<int> pinned{context, {3}};
    const auto array = upload(std::vector{1, 2, 3});
    queue.launch(spinner(), {{1}, {1}}, upload(std::vector{1U}), 1'000'000);
    std::vector<int> seen;
    std::promise<void> last;
    for (int i = 0; i < 3; ++i) {
        queue.copy(array.view(i), pinned.view(i));
        queue.marker().on_complete([&, i](const std::exception_ptr& error) {
            seen.push_back(error ? -1 : pinned(i) * array.get(queue)(2));
            if (i == 2) last.set_value();
            if (i == 0) throw std::runtime_error{"this stops no other callback"};
        });
    }
    last.get_future().wait();
    CHECK(seen == std::vector{3, 6, 9});
}

DEVICE_TEST("two handles to the same device memory copy as overlapping views do") {
    const std::vector<int> values = random.values<int>(100'000);
    const Ints array = upload(values);
    const Ints twin{yoke::adopt_buffer(context, yoke::native_handle(array.buffer()), array.bytes()), array.shape()};
    queue.copy(array.view(yoke::Slice{0, -1}), twin.view(yoke::Slice{1}));
    CHECK(std::equal(values.begin(), values.end() - 1, download(array).begin() + 1));
}

DEVICE_TEST("the same host memory is registered again while its last buffer's work is pending", "[driver-errors]") {
    const auto owner = std::make_shared<std::vector<int>>(5000, 3);
    const Ints array{context, {5000}};
    const auto state = upload(std::vector{1U});
    for (int round = 0; round < 2; ++round) {
        queue.launch(spinner(), {{1}, {1}}, state, 500'000);
        queue.copy(
            yoke::HostArray<int>{yoke::register_host_memory(context, std::as_writable_bytes(std::span{*owner}), owner),
                                 {5000}},
            array);
    }
    CHECK(download(array) == *owner);
}

DEVICE_TEST("host memory that is pinned already is registered again, and outlasts the first registration") {
    std::vector<int> values = random.values<int>(50'003);
    const auto registered = [&](std::span<int> part) {
        return yoke::HostArray<int>{yoke::register_host_memory(context, std::as_writable_bytes(part)), {part.size()}};
    };
    std::optional whole{registered(values)};
    const auto tail = registered(std::span{values}.subspan(3));
    whole.reset();
    const Ints array{context, {50'000}};
    queue.copy(tail, array);

    const yoke::Buffer allocated{context, array.bytes(), yoke::Memory::pinned};
    const std::span result{reinterpret_cast<int*>(allocated.host().data()), 50'000};
    queue.copy(array, registered(result));
    CHECK(std::ranges::equal(result, std::span{values}.subspan(3)));
}

DEVICE_TEST("a loop that never finishes its queue still lets go of dead buffers' owners") {
    const Ints array{context, {1024}};
    const auto registered = [&](const std::shared_ptr<std::vector<int>>& owner) {
        return yoke::register_host_memory(context, std::as_writable_bytes(std::span{*owner}), owner);
    };
    const auto lets_go = [&](const auto& next_round) {
        auto owner = std::make_shared<std::vector<int>>(1024, 5);
        const std::weak_ptr<void> watch = owner;
        queue.copy(yoke::HostArray<int>{registered(owner), {1024}}, array);
        owner.reset();
        queue.marker().wait();
        next_round();
        return watch.expired();
    };
    CHECK(lets_go([&] { registered(std::make_shared<std::vector<int>>(1024)); }));
    CHECK(lets_go([&] { yoke::adopt_buffer(context, yoke::native_handle(array.buffer()), 4); }));
    CHECK(lets_go([&] { yoke::Recording{queue, [] {}}; }));
}

DEVICE_TEST("waiting for an OpenCL event that has failed loses the device, and does not hang",
            "[opencl][driver-errors][process]") {
    const test::Outcome outcome = test::run_scenario("wait-behind-failed-event");
    CHECK(outcome.out == "lost\n");
}

DEVICE_TEST("a Vulkan import that OpenCL refuses leaves no descriptor open", "[opencl][vulkan][process]") {
    const test::Outcome outcome = test::run_scenario("refused-import");
    CHECK_CONTAINS(outcome.out, "while importing Vulkan memory");
    CHECK_CONTAINS(outcome.out, "\n0 more descriptors");
}

DEVICE_TEST("an owner's deleter may wait for a thread that is trimming", "[threads]") {
    std::vector<int> values(1024);
    bool trimmed = false;
    std::future<void> trimming;
    const auto wait_for_a_trim = [&](void*) {
        trimming = std::async(std::launch::async, [&] { context.trim(); });
        trimmed = trimming.wait_for(std::chrono::seconds{20}) == std::future_status::ready;
    };
    yoke::register_host_memory(context, std::as_writable_bytes(std::span{values}), {values.data(), wait_for_a_trim});
    queue.finish();
    CHECK(trimmed);
}
