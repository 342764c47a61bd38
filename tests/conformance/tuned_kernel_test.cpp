#include "conformance/fixture.hpp"
#include "support/system.hpp"

#include <cmath>
#include <future>

namespace {

struct SelfTuning : OnDevice {
    using Floats = yoke::DeviceArray<float>;

    // With SLOPPY it is far quicker, and wrong from element 64 on.
    static constexpr const char* source = R"(
        #include "amount.h"
        KERNEL void add(VIEW(float, total, 1), GLOBAL const float* step, GLOBAL float* absent, int rounds) {
            const long i = get_global_id(0);
            if (i >= (SLOPPY ? min(EXTENT(total, 0), 64L) : EXTENT(total, 0)) || absent) return;
            float amount = AMOUNT(step[i]);
            for (int round = 0; round < (SLOPPY ? 0 : rounds); ++round) amount = fmin(amount, 1e9f + amount * round);
            AT(total, i) += amount;
        }
        KERNEL void add_plainly(VIEW(float, total, 1), GLOBAL const float* step, GLOBAL float* absent, int rounds) {
            if (get_global_id(0) < EXTENT(total, 0)) AT(total, get_global_id(0)) += AMOUNT(step[get_global_id(0)]);
        })";

    test::TemporaryFolder folder;
    test::ScopedVariable store{"YOKE_TUNE_DB", folder / "tuning.db"};

    [[nodiscard]] yoke::TunedKernel adder(const std::vector<int>& sloppy = {0, 1},
                                          yoke::TunedKernelOptions options = {}) const {
        yoke::SearchSpace space;
        space.add("SLOPPY", sloppy);
        options.compile.defines = {{"TWICE(x)", "(2 * (x))"}};
        options.compile.includes = {{"amount.h", "#define AMOUNT TWICE"}};
        return {context, source, "add", space, options};
    }

    struct Launched {
        bool right;  ///< Whether there was just one run, and a right one.
        bool ran_candidates;
        int sloppy;
    };

    /// On every other element of an array, of which one is NaN.
    [[nodiscard]] Launched launch(const yoke::TunedKernel& kernel, std::size_t count) const {
        test::Random numbers{count};
        std::vector<float> expected = numbers.values<float>(2 * count + 1);
        expected[1] = NAN;
        const std::vector<float> steps = numbers.values<float>(count);
        const Floats totals = upload(expected);
        int grids = 0;
        int sloppy = -1;
        const auto grid = [&](const yoke::Config& config) {
            ++grids;
            sloppy = config.get<int>("SLOPPY");
            return yoke::cover({count}, {8});
        };
        kernel.launch(queue, grid, totals.view(yoke::Slice{.start = 1, .step = 2}), upload(steps), nullptr, 2000);
        for (std::size_t i = 0; i != count; ++i) expected[2 * i + 1] += 2 * steps[i];
        const auto same = [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); };
        return {std::ranges::equal(download(totals), expected, same), grids > 1, sloppy};
    }

    static std::size_t stored_winners() { return yoke::TuningStore{}.list().size(); }
};

}  // namespace

TEST_CASE_METHOD(SelfTuning, "a tuned kernel runs once, and keeps a winner for each size", "[tuning]") {
    const yoke::TunedKernel kernel = adder();
    const Launched first = launch(kernel, 101);
    CHECK((first.right && first.ran_candidates));
    for (const yoke::TunedKernel& again : {kernel, adder()}) {
        const Launched later = launch(again, 128);
        CHECK((later.right && !later.ran_candidates));
    }
    CHECK(launch(kernel, 129).ran_candidates);

    const yoke::TunedKernel keyed = kernel.with_key({{"stage", "first"}});
    CHECK(launch(keyed, 101).ran_candidates);
    CHECK_FALSE(launch(keyed, 999).ran_candidates);
    CHECK(stored_winners() == 3);

    const test::ScopedVariable afresh{"YOKE_TUNE", "afresh"};
    CHECK(launch(adder(), 101).ran_candidates);
}

TEST_CASE_METHOD(SelfTuning, "a tuned kernel's reference can be a configuration or a kernel", "[tuning]") {
    CHECK(launch(adder({1, 0}), 101).sloppy == 1);
    CHECK(launch(adder({1, 0}, {.reference_config = yoke::Config{{"SLOPPY", 0}}}), 101).right);
    CHECK(launch(adder({1, 0}, {.reference_kernel = "add_plainly"}), 101).right);
    CHECK_FAILS(Error, "all 1 candidates failed", launch(adder({1}, {.reference_kernel = "add_plainly"}), 101));
    CHECK(launch(adder({1}, {.tolerance = {{0, 10}}, .reference_kernel = "add_plainly"}), 101).sloppy == 1);
    CHECK_FAILS(InvalidArgument, "is not in its space", adder({1}, {.reference_config = yoke::Config{{"SLOPPY", 0}}}));
}

TEST_CASE_METHOD(SelfTuning, "with tuning off, the nearest size's winner serves if it is right",
                 "[tuning][event-times]") {
    REQUIRE(launch(adder(), 64).sloppy == 1);
    const test::ScopedVariable never{"YOKE_TUNE", "never"};
    const Launched smaller = launch(adder(), 20);
    CHECK((smaller.right && smaller.sloppy == 1));
    const Launched larger = launch(adder(), 101);
    CHECK((larger.right && larger.sloppy == 0));
    CHECK(stored_winners() == 1);
}

TEST_CASE_METHOD(SelfTuning, "data that leaves nothing to change does not crown a wrong candidate", "[tuning]") {
    // The first is right. It is the slowest too, so that nothing but the checks can make it win.
    constexpr auto doubling = R"(
        KERNEL void twice(GLOBAL const float* x, GLOBAL float* y, float least) {
            const size_t i = get_global_id(0);
            float value = x[i];
            for (int round = 0; round < (FAULT ? 0 : 2000); ++round) value = fmin(value, 1e9f + value * round);
            if (FAULT == 2 ? true : x[i] >= least && i < (FAULT == 0 ? 64 : 8)) y[i] = 2 * value;
        })";
    const auto winner = [&](const std::vector<int>& faults, float least, float start) {
        yoke::SearchSpace space;
        space.add("FAULT", faults);
        int last = -1;
        const auto grid = [&](const yoke::Config& config) {
            last = config.get<int>("FAULT");
            return yoke::Grid{{64}, {8}};
        };
        const yoke::TunedKernel kernel{
            context, doubling, "twice", space, {.reference_config = yoke::Config{{"FAULT", 0}}}};
        kernel.with_key({{"least", least}})
            .launch(queue, grid, upload(std::vector(64, 3.0F)), upload(std::vector(64, start)), least);
        return last;
    };
    CHECK(winner({1, 0}, 0, 6) == 0);  // The output already holds the answer.
    CHECK(winner({0, 2}, 9, 5) == 0);  // The right answer is to write nothing.
}

TEST_CASE_METHOD(SelfTuning, "with tuning off, outputs that hold the answer already hide no unwritten part",
                 "[tuning][event-times]") {
    // With SHORT it is far quicker, and stops at element 64.
    constexpr auto doubling = R"(
        KERNEL void twice(GLOBAL const float* x, GLOBAL float* y) {
            const size_t i = get_global_id(0);
            float value = x[i];
            for (int round = 0; round < (SHORT ? 0 : 2000); ++round) value = fmin(value, 1e9f + value * round);
            if (!SHORT || i < 64) y[i] = 2 * value;
        })";
    const auto takes_short = [&](std::size_t count) {
        yoke::SearchSpace space;
        space.add("SHORT", {0, 1});
        int last = -1;
        const auto grid = [&](const yoke::Config& config) {
            last = config.get<int>("SHORT");
            return yoke::cover({count}, {8});
        };
        yoke::TunedKernel{context, doubling, "twice", space}.launch(queue, grid, upload(std::vector(count, 0.0F)),
                                                                    upload(std::vector(count, 0.0F)));
        return last == 1;
    };
    REQUIRE(takes_short(64));
    const test::ScopedVariable never{"YOKE_TUNE", "never"};
    CHECK(takes_short(32));
    CHECK_FALSE(takes_short(128));
}

TEST_CASE_METHOD(SelfTuning, "a tuned kernel is recorded once it has a winner", "[tuning][recording]") {
    const Floats total = upload(std::vector(101, 1.0F));
    const Floats step = upload(std::vector(101, 1.0F));
    const auto grid = [](const yoke::Config& /*config*/) { return yoke::cover({101}, {8}); };
    const auto work = [&] { adder().launch(queue, grid, total, step, nullptr, 1); };
    CHECK_FAILS(InvalidArgument, "launch it once", yoke::Recording{queue, work});
    CHECK_FAILS(InvalidArgument, "argument 4", adder().launch(queue, grid, total, step, nullptr, 1.0));
    CHECK(stored_winners() == 0);
    work();
    yoke::Recording{queue, work}.replay(queue);
    CHECK(download(total) == std::vector(101, 5.0F));
}

TEST_CASE_METHOD(SelfTuning, "threads launch one tuned kernel, and it is tuned once", "[tuning][threads]") {
    const yoke::TunedKernel kernel = adder();
    std::vector<std::future<Launched>> threads;
    for (std::size_t i = 0; i != 4; ++i)
        threads.push_back(std::async(std::launch::async, [&, i] { return launch(kernel, 100 + i); }));
    int tuned = 0;
    for (std::future<Launched>& thread : threads) {
        const Launched outcome = thread.get();
        CHECK(outcome.right);
        tuned += outcome.ran_candidates ? 1 : 0;
    }
    CHECK(tuned == 1);
}

TEST_CASE_METHOD(SelfTuning, "a captured launch is tuned by the command, and its winner found", "[tuning][process]") {
    const yoke::TunedKernelOptions options{.reference_kernel = "add_plainly"};
    {
        const test::ScopedVariable capture{"YOKE_CAPTURE", folder / "captures"};
        const test::ScopedVariable never{"YOKE_TUNE", "never"};
        CHECK(launch(adder({1, 0}, options), 101).right);
    }
    const std::string file = test::fs::directory_iterator {
        folder / "captures"
    } -> path() / "problem.json";
    const std::string elsewhere = folder / "elsewhere.db";
    const test::Outcome tuned = test::run({test::built("bin/yoke"), "tune", file}, {{"YOKE_TUNE_DB", elsewhere}});
    INFO(tuned.err);
    CHECK_CONTAINS(tuned.out, "2 of 2 configuration(s), 1 wrong");
    CHECK(tuned.err.find("warning") == std::string::npos);
    REQUIRE(yoke::TuningStore{}.import_text(yoke::TuningStore{elsewhere}.export_text()) == 1);
    const Launched later = launch(adder({1, 0}, options), 101);
    CHECK((later.right && !later.ran_candidates));

    const std::string text = test::read_file(file);
    const auto edited = [&](const std::string& from, const std::string& to) {
        test::write_file(file, std::string{text}.replace(text.find(from), from.size(), to));
        return yoke::ProblemFile{file}.tuning_problem(context);
    };
    CHECK_FAILS(InvalidArgument, "reaches outside the 203 elements", edited(R"("Offset":1)", R"("Offset":3)"));
    CHECK_FAILS(InvalidArgument, "Version: is 2", edited(R"("Version":1)", R"("Version":2)"));
    CHECK_FAILS(InvalidArgument, "SLOPPY has no value number 7", edited(R"("Launches":[[0)", R"("Launches":[[7)"));
}

TEST_CASE_METHOD(SelfTuning, "a texture cannot be captured", "[tuning][textures]") {
    const test::ScopedVariable capture{"YOKE_CAPTURE", folder / "captures"};
    yoke::SearchSpace space;
    space.add("UNUSED", {0});
    const yoke::TunedKernel kernel{context, "KERNEL void look(TEXTURE_2D(float, picture)) {}", "look", space};
    const yoke::Texture texture{context, {yoke::dtype<float>, 4}, {2, 3}};
    const auto grid = [](const yoke::Config& /*config*/) { return yoke::Grid{{1}, {1}}; };
    CHECK_FAILS(InvalidArgument, "argument 1 is a texture", kernel.launch(queue, grid, texture));
    CHECK_FALSE(test::fs::exists(folder / "captures"));
}
