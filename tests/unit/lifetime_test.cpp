#include "support/system.hpp"
#include "unit/fixtures.hpp"

#include <algorithm>
#include <future>
#include <optional>
#include <thread>

using Ints = yoke::DeviceArray<int>;
using test::Deferred;

TEST_CASE_METHOD(Deferred, "the pinned source of a queued upload may be dropped") {
    const Ints device{context, {n}};
    const auto upload = [&](const Ints& dest, int value) {
        const yoke::HostArray<int> pinned{context, {n}};
        std::fill_n(pinned.data(), n, value);
        queue.copy(pinned, dest);
    };
    upload(device, 1);
    const yoke::Event uploaded = queue.marker();
    upload(Ints{context, {n}}, 2);
    CHECK(!uploaded.done());

    // Past some number of busy blocks the pool waits for the oldest, rather than grow.
    for (int i = 0; i < 100; ++i) upload(Ints{context, {n}}, 3);
    CHECK(context.pool_usage(yoke::Memory::pinned).blocks <= 16);
    CHECK(device.get(queue).to_vector() == all(1));
}

TEST_CASE_METHOD(Deferred, "a block's next owner is safe from work that is left on another queue") {
    run(other_queue, "fill", Ints{context, {n}}, 1);
    const Ints next{context, {n}};
    REQUIRE(context.pool_usage().driver_allocations == 1);
    run(queue, "fill", next, 2);
    queue.finish();
    other_queue.finish();
    CHECK(next.get(queue).to_vector() == all(2));
}

TEST_CASE_METHOD(Deferred, "every queue of the next owner waits for the earlier one") {
    run(other_queue, "fill", Ints{context, {n}}, 1);
    const Ints next{context, {n}};
    const yoke::CommandQueue third{context};
    next.view(0).zero(queue);
    next.set(third, all(2));
    other_queue.finish();
    CHECK(next.get(third).to_vector() == all(2));
}

TEST_CASE_METHOD(Deferred, "a block that passes through unused hands still waits for its first owner") {
    run(other_queue, "fill", Ints{context, {n}}, 1);
    static_cast<void>(Ints{context, {n}});
    const Ints next{context, {n}};
    next.set(queue, all(2));
    other_queue.finish();
    CHECK(next.get(queue).to_vector() == all(2));
}

TEST_CASE("memory that two queues use is freed after both, and dropping it does not wait") {
    const test::ScopedVariable pool{"YOKE_POOL", "off"};
    const Deferred device;
    const std::size_t free = device.context.device().free_memory();
    std::optional<Ints> array{std::in_place, device.context, yoke::Shape{Deferred::n}};
    device.run(device.queue, "fill", *array, 1);
    device.run(device.other_queue, "add", *array, 1);
    const yoke::Event filled = device.queue.marker();
    array.reset();
    CHECK(!filled.done());
    device.queue.finish();
    CHECK(device.context.device().free_memory() == free - Deferred::n * sizeof(int));
    device.other_queue.finish();
    CHECK(device.context.device().free_memory() == free);
}

TEST_CASE_METHOD(Deferred, "a program outlives the launches that are queued from it") {
    const Ints array{context, {n}};
    queue.launch(context.compile("temporary").kernel("fill"), {{n}, {1}}, array, 5);
    other_queue.finish();
    static_cast<void>(context.compile("another"));
    CHECK(array.get(queue).to_vector() == all(5));
}

TEST_CASE_METHOD(Deferred, "dropping a queue neither waits nor loses its work") {
    const Ints array{context, {n}};
    const yoke::Event filled = [&] {
        const yoke::CommandQueue brief{context};
        run(brief, "fill", array, 5);
        return brief.marker();
    }();
    const yoke::CommandQueue later{context};
    CHECK(!filled.done());
    later.wait_for(filled);
    CHECK(array.get(later).to_vector() == all(5));
}

TEST_CASE("handles may die in any order, on any thread, and the last frees everything") {
    const yoke::Device device = test::device_named("Fast Chip");
    const std::size_t free = device.free_memory();
    std::array order{0, 1, 2, 3, 4};
    do {
        std::vector<std::shared_ptr<void>> handles;
        {
            const Deferred deferred;
            const Ints array{deferred.context, {16}};
            deferred.run(deferred.queue, "fill", array, 1);
            handles = {std::make_shared<yoke::Context>(deferred.context),
                       std::make_shared<yoke::CommandQueue>(deferred.queue),
                       std::make_shared<yoke::Kernel>(deferred.program.kernel("fill")), std::make_shared<Ints>(array),
                       std::make_shared<yoke::Event>(deferred.queue.marker())};
        }
        for (const int index : order) std::thread{[&] { handles[static_cast<std::size_t>(index)].reset(); }}.join();
        REQUIRE(device.free_memory() == free);
    } while (std::ranges::next_permutation(order).found);
}

TEST_CASE_METHOD(Deferred, "queues are unordered until wait_for orders them") {
    const Ints array{context, {n}};
    array.set(queue, all(0));
    run(queue, "fill", array, 10);
    CHECK(array.get(other_queue).to_vector() == all(0));
    other_queue.wait_for(queue.marker());
    run(other_queue, "add", array, 1);
    CHECK(array.get(other_queue).to_vector() == all(11));
}

TEST_CASE_METHOD(Deferred, "a tuning queue sums the commands between start and stop, and no others") {
    const yoke::TuningQueue tuning{context};
    const Ints array{context, {n}};
    CHECK_FAILS(InvalidArgument, "without being started", tuning.stop());
    run(tuning, "fill", array, 1);
    tuning.start();
    run(tuning, "add", array, 1);
    tuning.wait_for(queue.marker());
    array.zero(tuning);
    CHECK(tuning.stop() == 2.0);
    tuning.start();
    CHECK(tuning.stop() == 0.0);
}

TEST_CASE_METHOD(Deferred, "after a fault every call throws DeviceLost") {
    const Ints array{context, {n}};
    run(queue, "fault", array, 0);
    const yoke::Event event = other_queue.marker();
    CHECK_FAILS(DeviceLost, "faulted", queue.finish());
    CHECK_FAILS(DeviceLost, "faulted", array.zero(other_queue));
    CHECK_FAILS(DeviceLost, "faulted", array.get(other_queue));
    CHECK_FAILS(DeviceLost, "faulted", event.done());
    CHECK_FAILS(DeviceLost, "faulted", Ints{context, {n}});
    CHECK_FAILS(DeviceLost, "faulted", context.compile(""));
    CHECK_FAILS(DeviceLost, "faulted", yoke::CommandQueue{context});
}

TEST_CASE_METHOD(Deferred, "a callback fires with the error if the device fails") {
    run(queue, "fault", Ints{context, {n}}, 0);
    std::promise<std::exception_ptr> outcome;
    queue.marker().on_complete([&](const std::exception_ptr& error) { outcome.set_value(error); });
    CHECK_FAILS(DeviceLost, "faulted", queue.finish());
    const std::exception_ptr error = outcome.get_future().get();
    REQUIRE(error);
    CHECK_FAILS(DeviceLost, "faulted", std::rethrow_exception(error));
}

TEST_CASE_METHOD(Deferred, "host access waits for the array's work on every queue") {
    const Ints shared{context, {n}, {.memory = yoke::Memory::shared}};
    run(other_queue, "fill", shared, 3);
    CHECK(shared.host_access(queue).to_vector() == all(3));
}

TEST_CASE_METHOD(Deferred, "shared memory that two queues use is not handed out until both are done") {
    const yoke::ArrayOptions shared{.memory = yoke::Memory::shared};
    {
        const Ints first{context, {n}, shared};
        run(queue, "fill", first, 1);
        run(other_queue, "fill", first, 2);
    }
    queue.finish();
    const Ints next{context, {n}, shared};
    other_queue.finish();
    CHECK(next.host_access(queue).to_vector() == all(0));
}

TEST_CASE_METHOD(Deferred, "a native handle waits for the memory's earlier owner") {
    run(queue, "fill", Ints{context, {n}}, 1);
    const yoke::Event filled = queue.marker();
    const Ints next{context, {n}};
    CHECK(!filled.done());
    static_cast<void>(yoke::native_handle(next.buffer()));
    CHECK(filled.done());
}

TEST_CASE_METHOD(Deferred, "a copy waits for the work that another context has queued on its ends") {
    const Deferred other;
    const Ints theirs{other.context, {n}};
    other.run(other.queue, "fill", theirs, 9);
    CHECK(Ints::copy_of(queue, theirs).get(queue).to_vector() == all(9));
}

TEST_CASE_METHOD(Deferred, "what a backend does not offer is Unsupported") {
    CHECK_FAILS(Unsupported, "has no mapped memory: its backend has none", yoke::MappedArray<int>{context, {1}});
    CHECK_FAILS(Unsupported, "has no textures", yoke::Texture{context, {yoke::dtype<float>}, {1}});
    CHECK_FAILS(Unsupported, "cannot adopt", yoke::adopt_queue(context, nullptr));
}

TEST_CASE_METHOD(Deferred, "a copy from borrowed memory comes after the queue's earlier writes to it") {
    constexpr int large = 1 << 18;
    const Ints first{context, {large}};
    const yoke::HostArray<int> pinned{context, {large}};
    const auto borrowed = yoke::HostArray<int>::borrow(pinned.data(), {large});
    run(queue, "fill", first, 4);
    queue.copy(first, pinned);
    CHECK(Ints::copy_of(queue, borrowed).get(queue)(-1) == 4);
    queue.copy(first, pinned);
    borrowed.zero(queue);
    queue.finish();
    CHECK(pinned(-1) == 0);
}

TEST_CASE("after one queue faults, a wait for another still waits") {
    const Deferred device;
    const auto source =
        Ints::copy_of(device.queue, yoke::HostArray<const int>::borrow(Deferred::all(8).data(), {Deferred::n}));
    const yoke::HostArray<int> pinned{device.context, {Deferred::n}};
    device.other_queue.copy(source, pinned);
    device.run(device.queue, "fault", source, 0);
    CHECK_FAILS(DeviceLost, "faulted", device.queue.finish());
    CHECK_FAILS(DeviceLost, "faulted", device.other_queue.finish());
    CHECK(pinned.to_vector() == Deferred::all(8));
}
