#include "conformance/fixture.hpp"
#include "conformance/sources.hpp"

#include <algorithm>
#include <future>

namespace {

using yoke::all;
using yoke::Recording;
using yoke::Slice;
using Words = yoke::DeviceArray<std::uint32_t>;

struct Replaying : OnDevice {
    static constexpr std::size_t group = 8;

    struct Step {
        std::uint32_t factor;
        std::uint32_t term;
    };

    /// Reverses each group's values on the way, so that no two steps commute.
    yoke::Kernel kernel = context.memoize("test step", [this] {
        return context
            .compile(R"(
                typedef struct { uint factor; uint term; } Step;
                KERNEL void advance(GLOBAL uint* data, GLOBAL uint* absent, Step by, LOCAL_PARAMETER(uint, tile)) {
                    tile[get_local_id(0)] = data[get_global_id(0)];
                    BARRIER();
                    if (!absent) data[get_global_id(0)] = tile[7 - get_local_id(0)] * by.factor + by.term;
                })")
            .kernel("advance");
    });

    void step(const Words& data, const Step& by, std::size_t local_bytes = group * 4) const {
        queue.launch(kernel, {{data.size()}, {group}}, data, nullptr, by, yoke::LocalMemory{local_bytes});
    }

    static void step(std::vector<std::uint32_t>& data, const Step& by) {
        for (auto first = data.begin(); first != data.end(); first += group) std::reverse(first, first + group);
        for (std::uint32_t& value : data) value = value * by.factor + by.term;
    }
};

}  // namespace

TEST_CASE_METHOD(Replaying, "launches replay in order with the arguments that they had", "[recording][simulated]") {
    std::vector<std::uint32_t> expected = random.values<std::uint32_t>(group * 5);
    const Words data = upload(expected);
    std::vector<Step> steps(21);
    for (Step& by : steps) by = {random.between(0U, 999U) * 2 + 1, random.between(0U, 999U)};
    const Recording recording{queue, [&] {
                                  for (const Step by : steps) step(data, by);
                              }};
    CHECK(download(data) == expected);

    const yoke::CommandQueue other{context};
    for (const yoke::CommandQueue& on : {queue, other, queue}) {
        step(data, {3, 1});
        step(expected, {3, 1});
        on.wait_for(queue.marker());
        recording.replay(on);
        for (const Step& by : steps) step(expected, by);
        CHECK(data.get(on).to_vector() == expected);
    }
}

TEST_CASE_METHOD(Replaying, "a recorded launch can have half of all local memory", "[recording]") {
    std::vector<std::uint32_t> expected = random.values<std::uint32_t>(group);
    const Words data = upload(expected);
    Recording{queue, [&] { step(data, {3, 1}, info.limits.local_memory / 2); }}.replay(queue);
    step(expected, {3, 1});
    CHECK(download(data) == expected);
}

DEVICE_TEST("copies and zeroings replay by every path", "[recording][simulated]") {
    constexpr std::size_t rows = 37;
    constexpr std::size_t columns = 41;
    const yoke::HostArray<std::uint32_t> in{context, {rows, columns}};
    const yoke::HostArray<std::uint32_t> out{context, {rows, columns}};
    const Recording recording{queue, [&] {
                                  const Words a{context, {rows, columns}};
                                  const Words b{context, {rows, columns}};
                                  queue.copy(in, a);
                                  queue.copy(a, b);
                                  queue.copy(a.view(all, Slice{0, 20}), b.view(all, Slice{21}));  // Rectangular.
                                  queue.copy(a.view(Slice{.step = -1}, 3), b.view(all, 0));       // By a kernel.
                                  queue.copy(b.view(Slice{0, -1}), b.view(Slice{1}));             // Through scratch.
                                  b.view(5).zero(queue);
                                  b.view(all, 7).zero(queue);
                                  queue.copy(b, out);
                                  out.view(9).zero(queue);
                              }};
    for (int round = 0; round < 2; ++round) {
        std::ranges::copy(random.values<std::uint32_t>(rows * columns), in.data());
        std::fill_n(out.data(), rows * columns, 12345U);
        recording.replay(queue);
        queue.finish();

        std::vector<std::uint32_t> expected;
        for (std::size_t r = 0; r < rows; ++r) {
            const std::size_t from = r == 0 ? 0 : r - 1;
            for (std::size_t c = 0; c < columns; ++c) {
                const std::uint32_t moved = c == 0 ? in(rows - 1 - from, 3) : in(from, c >= 21 ? c - 21 : c);
                expected.push_back(r == 5 || r == 9 || c == 7 ? 0 : moved);
            }
        }
        CHECK(out.to_vector() == expected);
    }
}

DEVICE_TEST("a recording keeps its texture, and can fill it", "[recording][textures]") {
    const yoke::Kernel sample = context.compile(test::textures_source).kernel("plane");
    const yoke::DeviceArray<float> texels{context, {2, 3, 4}};
    const auto out = poisoned<float>(4);
    const auto point = upload(std::vector{2.5F, 1.5F, 0.0F, 0.0F});
    const Recording recording{queue, [&] {
                                  const yoke::Texture texture{context, {yoke::dtype<float>, 4}, {2, 3}};
                                  queue.copy(texels, texture);
                                  queue.launch(sample, {{1}, {1}}, texture, point, out);
                              }};
    context.trim();
    for (int round = 0; round < 2; ++round) {
        const std::vector<float> values = random.values<float>(24);
        texels.set(queue, values);
        recording.replay(queue);
        CHECK(download(out) == std::vector(values.end() - 4, values.end()));
    }
}

DEVICE_TEST("fills and element-wise statements are recorded and replayed", "[recording][elementwise]") {
    std::vector<std::uint32_t> expected = random.values<std::uint32_t>(1003);
    const Words data = upload(expected);
    const Words term = poisoned<std::uint32_t>(expected.size());
    const Recording recording{queue, [&] {
                                  yoke::fill(queue, term, 7U);
                                  yoke::on(queue, data) = data * 3U + term;
                              }};
    CHECK(download(data) == expected);
    for (int round = 0; round < 2; ++round) {
        term.zero(queue);
        recording.replay(queue);
        for (std::uint32_t& value : expected) value = value * 3 + 7;
        CHECK(download(data) == expected);
    }
}

TEST_CASE_METHOD(Replaying, "threads record and replay on one queue at once", "[recording]") {
    const auto work = [&](std::uint32_t term) {
        std::vector<std::uint32_t> expected(group, term);
        const Words data = upload(expected);
        for (std::uint32_t round = 0; round < 20; ++round) {
            Recording{queue, [&] { step(data, {3, term + round}); }}.replay(queue);
            step(expected, {3, term + round});
        }
        return download(data) == expected;
    };
    std::vector<std::future<bool>> threads;
    for (std::uint32_t i = 0; i < 4; ++i) threads.push_back(std::async(std::launch::async, work, i * 1000));
    for (std::future<bool>& right : threads) CHECK(right.get());
}

DEVICE_TEST("a tuning queue times a replay", "[recording][event-times]") {
    const yoke::TuningQueue tuning{context};
    const Words out = poisoned<std::uint32_t>(1);
    const Recording recording{queue, [&] { queue.launch(spinner(), {{1}, {1}}, out, 2'000'000); }};
    tuning.start();
    recording.replay(tuning);
    CHECK(tuning.stop() > 2e-4);
}
