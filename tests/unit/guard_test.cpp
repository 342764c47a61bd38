// YOKE_CHECK on the deferred backend.
#include "support/system.hpp"
#include "unit/fixtures.hpp"

namespace {

using Ints = yoke::DeviceArray<int>;

struct InGuardMode {
    test::ScopedVariable variable{"YOKE_CHECK", "1"};
};

struct Guarding : InGuardMode, test::Deferred {
    Ints data{context, {n}};

    void fill(int items, int value) const { queue.launch(program.kernel("fill"), {{items}, {1}}, data, value); }
};

}  // namespace

TEST_CASE_METHOD(Guarding, "an overrun is reported once, and the work goes on", "[guard]") {
    CHECK_FAILS(Error,
                "kernel fill wrote out of bounds: argument 1, as far as 12 bytes after the end of its 4096 bytes",
                fill(n + 3, 7));
    run(other_queue, "add", data, 1);
    CHECK(data.get(queue).to_vector() == all(8));
    CHECK_FAILS(Error, "4096 bytes or more after the end", fill(2 * n, 7));
}

TEST_CASE_METHOD(Guarding, "a replay stops at an overrun", "[guard]") {
    const yoke::Recording recording{queue, [&] {
                                        fill(n, 1);
                                        fill(n + 1, 2);
                                        fill(n, 3);
                                    }};
    for (int round = 0; round < 2; ++round) {
        CHECK_FAILS(Error, "kernel fill wrote out of bounds: argument 1, as far as 4 bytes", recording.replay(queue));
        CHECK(data.get(queue).to_vector() == all(2));
    }
}

TEST_CASE_METHOD(Guarding, "a reused block is poisoned after its earlier work, and guarded at its new size",
                 "[guard]") {
    data.zero(other_queue);
    data = Ints{context, {1}};
    const std::size_t allocations = context.pool_usage().driver_allocations;
    data = Ints{context, {n - 1}};
    CHECK(context.pool_usage().driver_allocations == allocations);
    other_queue.finish();
    CHECK(data.get(queue).to_vector() == std::vector(n - 1, -1));
    CHECK_FAILS(Error, "4 bytes after the end of its 4092 bytes", fill(n, 0));
}

TEST_CASE_METHOD(Guarding, "guard mode keeps the other errors, and the times of a tuning queue", "[guard]") {
    CHECK_FAILS(OutOfMemory, "allows at most", yoke::Buffer{context, SIZE_MAX});
    const yoke::TuningQueue tuning{context};
    tuning.start();
    run(tuning, "fill", data, 1);
    CHECK(tuning.stop() == 1);
    CHECK_FAILS(DeviceLost, "faulted", run(queue, "fault", data, 0));
    CHECK_FAILS(DeviceLost, "faulted", queue.flush());
}

TEST_CASE("a bad YOKE_CHECK is an error", "[guard]") {
    const test::ScopedVariable variable{"YOKE_CHECK", "yes"};
    CHECK_FAILS(InvalidArgument, "YOKE_CHECK is 'yes', not 0 or 1", yoke::Context{test::device_named("Fast Chip")});
}
