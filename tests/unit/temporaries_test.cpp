// How much memory a recording's temporaries hold, and which of them may share it.
#include "support/graphs.hpp"
#include "unit/fixtures.hpp"

namespace {

struct Sharing : test::Deferred {
    using Ints = yoke::DeviceArray<int>;
    static constexpr std::size_t bytes = n * sizeof(int);

    Ints a{context, {n}};
    Ints b{context, {n}};

    Sharing() {
        a.set(queue, all(0));
        b.set(queue, all(0));
    }

    void add_through_temporary(const Ints& array) const {
        const Ints temporary{context, {n}};
        queue.copy(array, temporary);
        run(queue, "add", temporary, 1);
        queue.copy(temporary, array);
    }

    [[nodiscard]] yoke::Recording record(const std::function<void()>& work) const {
        return {queue, work, {.trust_arguments = true}};
    }
    [[nodiscard]] std::size_t temporaries() const { return context.pool_usage().in_use / bytes - 2; }
    [[nodiscard]] std::vector<int> values(const Ints& array) const { return array.get(queue).to_vector(); }
};

}  // namespace

TEST_CASE_METHOD(Sharing, "a chain has one temporary however long it is, even while it is recorded", "[recording]") {
    // Apart, they would not fit the device.
    constexpr int steps = 20'000;
    const yoke::Recording chain = record([&] {
        for (int step = 0; step != steps; ++step) add_through_temporary(a);
    });
    CHECK(temporaries() == 1);
    CHECK(context.pool_usage().peak <= 5 * bytes);
    chain.replay(queue);
    CHECK(values(a) == all(steps));
}

TEST_CASE_METHOD(Sharing, "sharing does not join branches", "[recording]") {
    const yoke::Recording branches = record([&] {
        for (const Ints& each : {a, b, a, b}) add_through_temporary(each);
    });
    CHECK(temporaries() == 2);
    CHECK(test::edges_of(branches) == "0>1 1>2 3>4 4>5 2>6 6>7 7>8 5>9 9>10 10>11");
}

TEST_CASE_METHOD(Sharing, "temporaries that nothing orders take turns once there are many", "[recording]") {
    const yoke::Recording recording = record([&] {
        for (int step = 0; step != 100; ++step) {
            const Ints temporary{context, {n}};
            run(queue, "fill", temporary, step);
            queue.copy(temporary.view(step), a.view(step));
        }
    });
    CHECK(temporaries() == 16);
    recording.replay(queue);
    for (int step = 0; step != 100; ++step) CHECK(values(a)[static_cast<std::size_t>(step)] == step);
}

TEST_CASE_METHOD(Sharing, "temporaries that are alive together stay apart", "[recording]") {
    const yoke::Recording recording = record([&] {
        for (int round = 0; round != 3; ++round) {
            std::vector<Ints> many;
            for (int i = 0; i != 40; ++i) run(queue, "fill", many.emplace_back(context, yoke::Shape{n}), i + round);
            for (int i = 0; i != 40; ++i) queue.copy(many[static_cast<std::size_t>(i)].view(0), a.view(i));
        }
    });
    CHECK(temporaries() == 40);
    recording.replay(queue);
    for (int i = 0; i != 40; ++i) CHECK(values(a)[static_cast<std::size_t>(i)] == i + 2);
}

TEST_CASE_METHOD(Sharing, "arrays that the user keeps do not hold up the sharing", "[recording]") {
    std::vector<Ints> results;
    const yoke::Recording chain = record([&] {
        for (int step = 0; step != 2000; ++step) {
            const Ints large{context, {1 << 20}};
            queue.copy(a, large.view(yoke::Slice{0, n}));
            queue.copy(large.view(0), a.view(0));
            queue.copy(a.view(0), results.emplace_back(context, yoke::Shape{}));
        }
    });
    CHECK(context.pool_usage().peak < std::size_t{16} << 20U);
}

TEST_CASE_METHOD(Sharing, "what a replay may leave for the next is not shared", "[recording]") {
    const yoke::Recording by_kernels{queue, [&] {
                                         for (int step = 0; step != 3; ++step) add_through_temporary(a);
                                     }};
    CHECK(temporaries() == 3);

    const yoke::Recording delay = record([&] {
        {
            const Ints last_two{context, {n}};
            queue.copy(a.view(0), last_two.view(0));
            queue.copy(last_two.view(1), b.view(0));
            queue.copy(last_two.view(0), last_two.view(1));
            queue.copy(last_two.view(1), a.view(1));
        }
        add_through_temporary(a);
    });
    for (int round = 0; round != 3; ++round) delay.replay(queue);
    CHECK(values(b).front() == 1);
}

TEST_CASE_METHOD(Sharing, "an array that holds something of its own is not shared", "[recording]") {
    std::optional<Ints> kept;
    const yoke::Recording recording = record([&] {
        add_through_temporary(a);
        {
            const Ints counter{context, {n}};
            counter.set(other_queue, all(100));
            queue.copy(a.view(0), counter.view(0));
            run(queue, "add", counter, 1);
            queue.copy(counter, a);
        }
        {
            const Ints delayed{context, {n}};
            queue.copy(delayed, b);
            queue.copy(a, delayed);
        }
        queue.copy(a, kept.emplace(context, yoke::Shape{n}));
        for (int step = 0; step != 3; ++step) add_through_temporary(a);
    });
    recording.replay(queue);
    recording.replay(queue);
    CHECK(values(b).back() == 101);
    CHECK(values(kept.value_or(a)).back() == 102);
    CHECK(values(a).back() == 105);
}
