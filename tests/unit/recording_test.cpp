#include "unit/fixtures.hpp"

#include <algorithm>
#include <optional>
#include <thread>

namespace {

using test::Deferred;
using yoke::Recording;
using Ints = yoke::DeviceArray<int>;

struct Recordings : Deferred {
    Ints data{context, {n}};

    Recordings() { data.set(queue, all(0)); }

    [[nodiscard]] Recording adding(int value) const {
        return {queue, [&] { run(queue, "add", data, value); }};
    }
    [[nodiscard]] std::vector<int> result() const { return data.get(queue).to_vector(); }
};

}  // namespace

TEST_CASE_METHOD(Recordings, "recording runs nothing, and each replay runs it all", "[recording]") {
    int value = 0;
    const Recording recording{queue, [&] {
                                  for (value = 1; value <= 3; ++value) run(queue, "add", data, value);
                              }};
    CHECK(result() == all(0));
    recording.replay(queue);
    recording.replay(other_queue);
    Recording{queue, [] {}}.replay(queue);
    other_queue.finish();
    CHECK(result() == all(12));
    CHECK_FAILS(InvalidArgument, "another context",
                recording.replay(yoke::CommandQueue{yoke::Context{context.device()}}));
}

TEST_CASE_METHOD(Recordings, "a recording keeps its temporaries and kernels", "[recording]") {
    const Recording recording{queue, [&] {
                                  const Ints temporary{context, {n}};
                                  queue.launch(context.compile("another").kernel("fill"), {{n}, {1}}, temporary, 5);
                                  queue.copy(temporary, data);
                              }};
    context.trim();
    const Ints later{context, {n}};
    later.set(queue, all(9));
    recording.replay(queue);
    CHECK(result() == all(5));
    CHECK(later.get(queue).to_vector() == all(9));
}

TEST_CASE_METHOD(Recordings, "a recording may be dropped while a replay is queued", "[recording]") {
    std::optional<Recording> recording{
        std::in_place, queue, [&] {
            const Ints temporary{context, {n}};
            queue.launch(context.compile("another").kernel("fill"), {{n}, {1}}, temporary, 5);
            queue.copy(temporary, data);
        }};
    recording->replay(other_queue);
    const yoke::Event replayed = other_queue.marker();
    recording.reset();
    queue.finish();
    queue.finish();
    CHECK(!replayed.done());

    // This takes the temporary's block, and so must come after the replay.
    const Ints next{context, {n}};
    REQUIRE(context.pool_usage().driver_allocations == 2);
    next.set(queue, all(9));
    other_queue.finish();
    CHECK(next.get(queue).to_vector() == all(9));
    CHECK(result() == all(5));
}

TEST_CASE_METHOD(Recordings, "a replay comes after the work of its memory's earlier owner", "[recording]") {
    run(other_queue, "fill", Ints{context, {n}}, 1);
    const Ints next{context, {n}};
    Recording{queue, [&] { run(queue, "fill", next, 2); }}.replay(queue);
    queue.finish();
    other_queue.finish();
    CHECK(next.get(queue).to_vector() == all(2));
}

TEST_CASE_METHOD(Recordings, "host access waits for a replay, and keeps the next one out", "[recording]") {
    const Ints shared{context, {n}, {.memory = yoke::Memory::shared}};
    const Recording recording{queue, [&] { run(queue, "add", shared, 3); }};
    recording.replay(other_queue);
    {
        const yoke::HostArray<int> host = shared.host_access(queue);
        CHECK(host.to_vector() == all(3));
        CHECK_FAILS(InvalidArgument, "host access is open", recording.replay(queue));
    }
    recording.replay(queue);
    CHECK(shared.get(queue).to_vector() == all(6));
}

TEST_CASE_METHOD(Recordings, "what cannot be recorded is refused, and leaves no trace", "[recording]") {
    const yoke::HostArray<int> ordinary{yoke::Shape{n}};
    const yoke::HostArray<int> pinned{context, {n}};
    std::fill_n(pinned.data(), n, 100);
    const Ints shared{context, {n}, {.memory = yoke::Memory::shared}};
    const Ints foreign{yoke::Context{context.device()}, {n}};
    const yoke::Event event = other_queue.marker();
    const Recording recording{
        queue, [&] {
            CHECK_FAILS(InvalidArgument, "ordinary host memory", queue.copy(ordinary, data));
            CHECK_FAILS(InvalidArgument, "ordinary host memory", queue.copy(data, ordinary));
            CHECK_FAILS(InvalidArgument, "ordinary host memory cannot be recorded", ordinary.zero(queue));
            CHECK_FAILS(InvalidArgument, "another context's", queue.copy(foreign, data));
            CHECK_FAILS(InvalidArgument, "set or get, which waits, cannot be recorded", data.set(queue, pinned));
            CHECK_FAILS(InvalidArgument, "cannot be recorded", data.get(queue));
            CHECK_FAILS(InvalidArgument, "cannot be recorded", shared.host_access(queue));
            CHECK_FAILS(InvalidArgument, "waits for the queue cannot be recorded", queue.finish());
            CHECK_FAILS(InvalidArgument, "a marker cannot be recorded", queue.marker());
            CHECK_FAILS(InvalidArgument, "an event cannot be recorded", queue.wait_for(event));
            CHECK_FAILS(InvalidArgument, "native handle cannot be recorded", yoke::native_handle(queue));
            CHECK_FAILS(InvalidArgument, "cannot be nested", adding(100));
            run(queue, "add", data, 1);
        }};
    recording.replay(queue);
    CHECK(result() == all(1));
    CHECK_FAILS(InvalidArgument, "an empty one", Recording{queue, nullptr});
}

TEST_CASE_METHOD(Recordings, "an exception ends a recording, and frees what it held", "[recording]") {
    const std::size_t in_use = context.pool_usage().in_use;
    const auto work = [&] {
        run(queue, "fill", Ints{context, {n}}, 1);
        run(queue, "add", data, 100);
        throw yoke::Error{"give up"};
    };
    CHECK_FAILS(Error, "give up", Recording{queue, work});
    CHECK(context.pool_usage().in_use == in_use);
    run(queue, "add", data, 1);
    adding(2).replay(queue);
    CHECK(result() == all(3));
}

TEST_CASE_METHOD(Recordings, "other threads and other queues carry on during a recording", "[recording]") {
    const Recording recording{queue, [&] {
                                  run(queue, "add", data, 100);
                                  std::thread{[&] {
                                      run(queue, "add", data, 1);
                                      adding(2).replay(queue);
                                      queue.finish();
                                  }}.join();
                                  run(other_queue, "add", data, 4);
                                  other_queue.finish();
                                  run(queue, "add", data, 200);
                              }};
    CHECK(result() == all(7));
    recording.replay(queue);
    CHECK(result() == all(307));
}

TEST_CASE_METHOD(Recordings, "a tuning queue times a replay, and not the recording", "[recording]") {
    const yoke::TuningQueue tuning{context};
    tuning.start();
    const Recording recording{tuning, [&] {
                                  for (int i = 0; i < 3; ++i) run(tuning, "add", data, 1);
                                  CHECK_FAILS(InvalidArgument, "measurement cannot be recorded", tuning.stop());
                              }};
    recording.replay(tuning);
    recording.replay(tuning);
    CHECK(tuning.stop() == 6);
}

TEST_CASE_METHOD(Recordings, "a recording has a limit", "[recording]") {
    const auto endless = [&] {
        while (true) data.zero(queue);
    };
    CHECK_FAILS(InvalidArgument, "at most 1048576 commands", Recording{queue, endless});
}

TEST_CASE_METHOD(Recordings, "a drawing has each command, and the edges between them", "[recording]") {
    const Recording recording{queue, [&] {
                                  data.zero(queue);
                                  run(queue, "add", data, 1);
                              }};
    CHECK(recording.to_graphviz() == R"(digraph {
    node [shape=box];
    command0 [label="0: zero\nbytes: 4096"];
    command1 [style=bold, label="1: add\ngroups: 1024 x 1 x 1\nlocal size: 1 x 1 x 1"];
    command0 -> command1;
}
)");
}
