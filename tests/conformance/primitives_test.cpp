// What scans, sorts, selections, histograms and draws all promise.
#include "conformance/lines.hpp"

namespace {

using yoke::Array;
using yoke::DeviceArray;

struct Chained : test::WithLines {
    static constexpr int count = 40'000;

    DeviceArray<float> x{context, {count}};
    DeviceArray<float> sorted{context, {count}};
    DeviceArray<float> kept{context, {count}};
    DeviceArray<std::int64_t> found{context, {}};
    DeviceArray<std::int64_t> bins{context, {4}};
    DeviceArray<float> middle{context, {}};

    void run(const yoke::RandomStream& stream) const {
        stream.uniform(queue, x);
        yoke::sort(queue, x, sorted);
        kept.zero(queue);
        yoke::compress(queue, sorted > 0.5F, sorted, kept, found);
        yoke::histogram(queue, kept, bins, {.low = 0, .high = 1});
        yoke::scan(queue, bins, bins, yoke::Reduction::sum());
        yoke::on(queue, middle) = median(x);
    }

    [[nodiscard]] auto results() const {
        return std::tuple{download(kept), download(found), download(bins), download(middle)};
    }
};

}  // namespace

TEST_CASE_METHOD(Chained, "primitives can be recorded, and each replay draws new numbers",
                 "[primitives][recording][thorough]") {
    const yoke::RandomStream recorded{context, 3};
    const yoke::RandomStream plain{context, 3};
    const yoke::Recording recording{queue, [&] { run(recorded); }};
    std::vector<float> middles;
    for (int replay = 0; replay != 3; ++replay) {
        recording.replay(queue);
        const auto replayed = results();
        run(plain);
        CHECK(replayed == results());
        middles.push_back(download(middle)[0]);
    }
    CHECK(std::ranges::adjacent_find(middles) == middles.end());
}

TEST_CASE_METHOD(Chained, "a routine is an operation that can be tuned", "[primitives][tuning]") {
    yoke::Routine routine{queue, {{"data", yoke::dtype<int>, {count}}}, [](const yoke::Operation& slots) {
                              yoke::scan(slots.queue(), slots.array("data"), slots.array("data"),
                                         yoke::Reduction::sum());
                          }};
    const auto data = DeviceArray<int>::full(queue, {count}, 1);
    routine.bind("data", data);
    const yoke::TuningResult tuned = yoke::tune(context, routine.tuning_problem(), {.search = {.budget = 2}});
    REQUIRE(tuned.trials.size() == 2);
    for (const yoke::TuningTrial& trial : tuned.trials) CHECK(to_string(trial.status) + trial.message == "ok");
    yoke::fill(queue, data, 2);
    routine.run();
    CHECK(download(data).back() == 2 * count);
    CHECK_FAILS(InvalidArgument, "ran no scan", yoke::tuning_problem([&] { data.zero(queue); }));
}

TEST_CASE_METHOD(Chained, "primitives reach past 2^31 elements", "[primitives][gpu][large]") {
    constexpr std::int64_t huge = (std::int64_t{1} << 31) + 1027;
    const auto one = [&](const yoke::Expression& value) { return download(yoke::eval<std::int64_t>(queue, value))[0]; };
    const DeviceArray<std::uint8_t> bytes{context, {huge}};
    yoke::RandomStream{context, 1}.integers(queue, bytes, 1, 200);
    CHECK(one(amin(bytes.view(yoke::Slice{-1000}))) >= 1);
    yoke::put(queue, bytes, huge - 2, 255);
    CHECK(one(take(bytes, huge - 2)) == 255);
    CHECK(one(median(bytes)) == 100);

    const DeviceArray<std::int64_t> counts{context, {256}};
    yoke::bincount(queue, bytes, counts);
    CHECK(one(sum(counts)) == huge);
    yoke::nonzero(queue, bytes > 0, bins, found);
    CHECK(one(found) == huge);
    yoke::nonzero(queue, bytes == 255, bins, found);
    CHECK(one(bins.view(0)) == huge - 2);
    const DeviceArray<std::uint8_t> top{context, {4}};
    yoke::top_k(queue, bytes, top, bins);
    CHECK(one(bins.view(0)) == huge - 2);

    const DeviceArray<std::uint8_t> result{context, {huge}};
    yoke::scan(queue, bytes, result, yoke::Reduction::sum());
    CHECK(one(result.view(-1)) == one(sum(bytes)) % 256);
    yoke::sort(queue, bytes, result);
    CHECK(one(count_nonzero(result.view(yoke::Slice{1}) < result.view(yoke::Slice{0, -1}))) == 0);
    CHECK(one(sum(result)) == one(sum(bytes)));
}
