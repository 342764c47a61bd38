#include "conformance/fixture.hpp"
#include "support/system.hpp"

#include <chrono>
#include <cmath>
#include <ctime>
#include <thread>

namespace {

struct Timing : OnDevice {
    yoke::DeviceArray<unsigned> state = upload(std::vector{1U});

    void spin(const yoke::CommandQueue& on, int rounds) const { on.launch(spinner(), {{1}, {1}}, state, rounds); }
};

}  // namespace

DEVICE_TEST("a device describes itself", "[whole-device]") {
    CHECK(!info.name.empty());
    CHECK(!info.platform.empty());
    CHECK(!info.driver_version.empty());
    CHECK(info.compute_units >= 1);
    CHECK(info.simd_group_size >= 1);
    CHECK(info.limits.work_group_size >= info.simd_group_size);
    CHECK(info.limits.local_memory >= 16 << 10);
    CHECK(info.limits.allocation <= info.total_memory);
    const auto has_my_identity = [&](const yoke::Device& device) {
        return device.info().identity == info.identity && device.info().backend == info.backend;
    };
    CHECK(std::ranges::count_if(yoke::devices(), has_my_identity) == 1);

    context.trim();
    const std::size_t free = context.device().free_memory();
    CHECK(free <= info.total_memory);
    const yoke::Buffer held{context, 64 << 20};
    CHECK(context.device().free_memory() <= free - held.size());
}

TEST_CASE_METHOD(Timing, "wait_for orders two queues") {
    const yoke::CommandQueue other{context};
    const auto data = poisoned<int>(1000);
    spin(queue, 2'000'000);
    data.zero(queue);
    const yoke::Event zeroed = queue.marker();
    other.wait_for(zeroed);
    CHECK(data.get(other).to_vector() == std::vector(1000, 0));
    CHECK(zeroed.done());
}

TEST_CASE_METHOD(Timing, "an event completes by polling alone", "[simulated]") {
    spin(queue, 1000);
    queue.flush();
    const yoke::Event event = queue.marker();
    for (int i = 0; i < 60'000 && !event.done(); ++i) std::this_thread::sleep_for(std::chrono::milliseconds{1});
    CHECK(event.done());
}

TEST_CASE_METHOD(Timing, "events of a profiling queue give the time between them, and others throw", "[event-times]") {
    const yoke::CommandQueue profiled{context, {.profiling = true}};
    const auto start = std::chrono::steady_clock::now();
    const yoke::Event before = profiled.marker();
    spin(profiled, 2'000'000);
    const yoke::Event after = profiled.marker();
    const double seconds = after.seconds_since(before);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    CHECK(after.done());
    // No device does ten of these dependent rounds in a nanosecond.
    CHECK(seconds > 2e-4);
    CHECK(seconds <= 1.1 * elapsed.count());
    CHECK(before.seconds_till(after) == seconds);
    CHECK(std::abs(before.seconds_since(after) + seconds) < 1e-6);
    CHECK_FAILS(InvalidArgument, "profiling", queue.marker().seconds_since(before));
    CHECK_FAILS(InvalidArgument, "profiling", after.seconds_since(queue.marker()));
}

TEST_CASE_METHOD(Timing, "a host sleep between two launches does not count on a tuning queue", "[event-times]") {
    const yoke::TuningQueue tuning{context};
    constexpr std::chrono::duration<double> nap{0.3};
    const auto start = std::chrono::steady_clock::now();
    tuning.start();
    spin(tuning, 1'000'000);
    tuning.finish();
    std::this_thread::sleep_for(nap);
    spin(tuning, 1'000'000);
    const double seconds = tuning.stop();
    const std::chrono::duration<double> awake = std::chrono::steady_clock::now() - start - nap;
    CHECK(seconds > 2e-4);
    CHECK(seconds <= awake.count() + nap.count() / 10);
}

TEST_CASE_METHOD(Timing, "a wait that sleeps leaves the core free") {
    const auto thread_seconds = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
    };
    spin(queue, 40'000'000);
    const yoke::Event event = queue.marker();
    const double busy_before = thread_seconds();
    const auto start = std::chrono::steady_clock::now();
    event.wait(yoke::Wait::sleep);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    CHECK(thread_seconds() - busy_before < elapsed.count() / 2 + 1e-3);
    CHECK(event.done());
}

TEST_CASE("handles that die at exit, or on another thread, with work queued, are silent", "[process]") {
    for (const char* scenario : {"exit-with-statics", "exit-without-unwinding", "drop-on-another-thread"}) {
        // With an empty cache, PoCL is still generating code as the process ends.
        const test::TemporaryFolder cache;
        const test::Outcome outcome = test::run_scenario(scenario, {{"POCL_CACHE_DIR", cache.path()}});
        CAPTURE(scenario);
        CHECK(outcome.status == 0);
        CHECK(outcome.out + outcome.err == "");
    }
}

TEST_CASE("forking works before first use, and after it gives the child a clear error", "[process]") {
    CHECK(test::run_scenario("fork-before-use").status == 0);
    const test::Outcome outcome = test::run_scenario("fork-after-use");
    CHECK(outcome.status == 0);
    CHECK_CONTAINS(outcome.out, "was forked after its parent used Yoke");
}

TEST_CASE("a wild write is DeviceLost from then on, and the process exits cleanly", "[gpu][process]") {
    // In guard mode the launch itself would throw.
    const test::Outcome outcome = test::run_scenario("fault", {{"YOKE_CHECK", "0"}});
    CHECK(outcome.out == "losses 2, callback with error\n");
    CHECK(outcome.status == 0);
}

TEST_CASE("a callback that is pending at exit still runs", "[process]") {
    CHECK(test::run_scenario("exit-with-callback").out == "done");
}
