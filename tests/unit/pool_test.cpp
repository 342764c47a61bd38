#include "support/system.hpp"
#include "unit/fixtures.hpp"

using test::Deferred;
using yoke::Buffer;
using yoke::Memory;

namespace {

constexpr std::size_t mebibyte = 1U << 20U;

}  // namespace

TEST_CASE_METHOD(Deferred, "a pool reports what it holds, and trim gives the idle part back") {
    const Buffer kept{context, mebibyte};
    static_cast<void>(Buffer{context, 2 * mebibyte});
    static_cast<void>(Buffer{context, 2 * mebibyte - 100});
    const auto figures = [&] {
        const yoke::PoolUsage usage = context.pool_usage();
        return std::vector{usage.in_use, usage.idle, usage.peak, usage.blocks, usage.driver_allocations};
    };
    CHECK(figures() == std::vector<std::size_t>{mebibyte, 2 * mebibyte, 3 * mebibyte, 2, 2});
    context.trim();
    CHECK(figures() == std::vector<std::size_t>{mebibyte, 0, 3 * mebibyte, 1, 2});
    CHECK(context.device().free_memory() == 63 * mebibyte);
    CHECK_FAILS(InvalidArgument, "has no pool", context.pool_usage(Memory::host));
}

TEST_CASE_METHOD(Deferred, "rounding wastes at most a sixteenth, or 512 bytes") {
    for (std::size_t size = 1; size < 8 * mebibyte; size = size * 9 / 8 + 1) {
        const Buffer buffer{context, size};
        CHECK(context.pool_usage().in_use <= size + std::max<std::size_t>(size / 16, 511));
    }
}

TEST_CASE_METHOD(Deferred, "ten thousand rounds with no wait hold at most four blocks") {
    for (int round = 0; round < 10'000; ++round) {
        const Buffer buffer{context, 4096};
        queue.zero(buffer);
        if (round >= 5'000) other_queue.zero(buffer);
    }
    CHECK(context.pool_usage().blocks <= 4);
}

TEST_CASE_METHOD(Deferred, "a hundred short-lived queues reuse the same blocks") {
    for (int round = 0; round < 100; ++round) yoke::CommandQueue{context}.zero(Buffer{context, mebibyte});
    CHECK(context.pool_usage().driver_allocations == 1);
}

TEST_CASE_METHOD(Deferred, "when the device is full, the pools are trimmed before an allocation fails") {
    context.limit_pool(Memory::device, {.idle = 64 * mebibyte});
    queue.zero(Buffer{context, 30 * mebibyte});
    static_cast<void>(Buffer{context, 20 * mebibyte, Memory::shared});
    // Rounded up, this would not fit either.
    const Buffer small{context, 512};
    const Buffer large{context, 63 * mebibyte};
    CHECK(context.pool_usage().idle == 0);
    CHECK_FAILS(OutOfMemory, "cannot allocate 2097152 bytes of device memory on Fast Chip",
                Buffer{context, 2 * mebibyte});
    CHECK(context.pool_usage().in_use == 63 * mebibyte + 512);
}

TEST_CASE_METHOD(Deferred, "a pool keeps to its limits") {
    context.limit_pool(Memory::pinned, {.total = 3 * mebibyte});
    const Buffer kept{context, mebibyte, Memory::pinned};
    static_cast<void>(Buffer{context, mebibyte, Memory::pinned});
    static_cast<void>(Buffer{context, 2 * mebibyte, Memory::pinned});
    CHECK_FAILS(OutOfMemory, "the pool's limit is 3145728", Buffer{context, 2 * mebibyte + 1, Memory::pinned});
    CHECK(context.pool_usage(Memory::pinned).peak == 3 * mebibyte);

    context.limit_pool(Memory::device, {.idle = 3 * mebibyte});
    for (const std::size_t size : {mebibyte, 2 * mebibyte, 3 * mebibyte}) static_cast<void>(Buffer{context, size});
    queue.finish();
    CHECK(context.pool_usage().idle == 3 * mebibyte);
}

TEST_CASE("with YOKE_POOL=off each buffer has its own exact allocation") {
    const test::ScopedVariable off{"YOKE_POOL", "OFF"};
    const Deferred device;
    for (int round = 0; round < 3; ++round) {
        const Buffer buffer{device.context, 1001};
        CHECK(device.context.device().free_memory() == 64 * mebibyte - 1001);
    }
    CHECK(device.context.pool_usage().driver_allocations == 3);
    const test::ScopedVariable bad{"YOKE_POOL", "maybe"};
    CHECK_FAILS(InvalidArgument, "YOKE_POOL is 'maybe'", Deferred{});
}

TEST_CASE("staging threads start on first need, and can be capped") {
    CHECK(test::run_scenario("count-staging-threads", {{"YOKE_BACKEND", "deferred"}, {"YOKE_STAGING_THREADS", "5"}})
              .out == "0 4\n");
    CHECK(test::run_scenario("count-staging-threads", {{"YOKE_BACKEND", "deferred"}, {"YOKE_STAGING_THREADS", "1"}})
              .out == "0 0\n");
    CHECK_CONTAINS(
        test::run_scenario("count-staging-threads", {{"YOKE_BACKEND", "deferred"}, {"YOKE_STAGING_THREADS", "0"}}).out,
        "not a number from 1 to 256");
}

TEST_CASE_METHOD(Deferred, "another context's idle memory is given back before an allocation fails") {
    const Deferred other;
    static_cast<void>(Buffer{other.context, 40 * mebibyte});
    const Buffer large{context, 40 * mebibyte};
    CHECK(other.context.pool_usage().idle == 0);
}

TEST_CASE_METHOD(Deferred, "a pool at its limit reuses its block, and leaves other pools alone") {
    const Deferred other;
    static_cast<void>(Buffer{other.context, mebibyte});
    static_cast<void>(Buffer{context, mebibyte, Memory::pinned});
    context.limit_pool(Memory::device, {.total = 1'000'000});
    for (int round = 0; round < 5; ++round) static_cast<void>(Buffer{context, 1'000'000});
    CHECK(context.pool_usage().driver_allocations == 1);
    static_cast<void>(Buffer{context, 600'000});
    CHECK_FAILS(OutOfMemory, "the pool's limit is 1000000", Buffer{context, 1'000'001});
    CHECK(context.pool_usage(Memory::pinned).idle == mebibyte);
    CHECK(other.context.pool_usage().idle == mebibyte);
}

TEST_CASE_METHOD(Deferred, "another context's fault is not thrown from this one's allocation") {
    const Deferred other;
    other.run(other.queue, "fault", yoke::DeviceArray<int>{other.context, {n}}, 0);
    const Buffer kept{context, 40 * mebibyte};
    CHECK_FAILS(OutOfMemory, "cannot allocate", Buffer{context, 40 * mebibyte});
    CHECK_FAILS(DeviceLost, "faulted", other.queue.finish());
}

TEST_CASE("Yoke's threads are not confined to the core of the thread that first needs them", "[several-cores]") {
    CHECK(test::run_scenario("call-back-from-pinned-thread", {{"YOKE_BACKEND", "deferred"}}).status == 0);
}
