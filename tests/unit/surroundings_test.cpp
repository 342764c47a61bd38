// Odd locales, killed processes, read-only files and a GPU's short grid axes.
#include "support/system.hpp"
#include "unit/fixtures.hpp"

#include <complex>
#include <csignal>
#include <locale>

namespace {

using test::Deferred;
using test::FakeCuda;

struct Continental : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
};

struct Surrounded : Deferred {
    test::TemporaryFolder folder;
    test::ScopedVariable cache{"YOKE_CACHE_DIR", folder / "cache"};
    test::ScopedVariable store{"YOKE_TUNE_DB", folder / "tuning.db"};
    int prepared = 0;

    yoke::Config tuned(double key) {
        yoke::TuningProblem problem{.name = "scaling", .version = 1000, .key = {{"size", 1234567}, {"gain", key}}};
        problem.space.add("SCALE", {1234.5});
        problem.prepare = [this](const yoke::Config&) {
            ++prepared;
            return [this](yoke::CommandQueue& timed) { run(timed, "fill", yoke::DeviceArray<int>{context, {1}}, 0); };
        };
        return yoke::autotune(context, problem);
    }

    [[nodiscard]] std::vector<test::fs::path> cached() const {
        return {test::fs::directory_iterator{folder / "cache"}, {}};
    }
};

}  // namespace

TEST_CASE_METHOD(Surrounded, "the global locale changes no key and no file", "[surroundings]") {
    const auto everything_written = [&] {
        static_cast<void>(context.compile("", {.defines = {{"COUNT", 1234567}, {"GAIN", 1234.5}}}));
        yoke::save_npy(folder / "a.npy", yoke::Array{yoke::dtype<float>, {1234567, 0}});
        return std::vector{tuned(1234.5).to_string(), yoke::TuningStore{}.export_text(),
                           test::read_file(folder / "a.npy"), yoke::load_npy(folder / "a.npy").shape().to_string()};
    };
    const std::locale classic = std::locale::global(std::locale{std::locale{}, new Continental});
    const std::vector<std::string> continental = everything_written();
    std::locale::global(classic);
    prepared = 0;
    CHECK(everything_written() == continental);
    CHECK(prepared == 0);
    CHECK(cached().size() == 1);
}

TEST_CASE_METHOD(Surrounded, "a process that is killed while it writes to the cache holds up no other",
                 "[surroundings]") {
    const test::ScopedVariable backend{"YOKE_BACKEND", "deferred"};
    const test::Outcome killed = test::run_scenario("die-while-caching");
    REQUIRE(killed.status == 128 + SIGXFSZ);
    REQUIRE(cached().size() == 1);
    CHECK(cached()[0].extension() == ".tmp");
    CHECK_CONTAINS(test::run_scenario("compile", {{"YOKE_LOG", "debug"}}).err, "compiled in");
    CHECK_CONTAINS(test::run_scenario("compile", {{"YOKE_LOG", "debug"}}).err, "loaded from the cache");
}

TEST_CASE_METHOD(Surrounded, "a read-only store gives its winners, and other problems are still tuned",
                 "[surroundings]") {
    const yoke::Config winner = tuned(1);
    // Permissions do not stop root, but SQLite never writes to a file whose write version is past its own.
    constexpr std::size_t write_version = 18;
    std::string bytes = test::read_file(folder / "tuning.db");
    bytes[write_version] = 9;
    test::write_file(folder / "tuning.db", bytes);

    prepared = 0;
    CHECK(tuned(1) == winner);
    CHECK(prepared == 0);
    CHECK(tuned(2) == winner);
    CHECK_FAILS(Error, "readonly", yoke::TuningStore{}.forget("scaling"));
    CHECK(test::read_file(folder / "tuning.db") == bytes);
}

TEST_CASE_METHOD(Deferred, "65536 groups in y are refused, by axis and limit", "[surroundings]") {
    const yoke::DeviceArray<int> array{context, {n}};
    const auto launch = [&](int groups) { queue.launch(program.kernel("fill"), {{1, groups}, {1, 1}}, array, 0); };
    CHECK_NOTHROW(launch(65535));
    CHECK_FAILS(InvalidArgument, "65536 work-groups in y, and the limit is 65535", launch(65536));
}

TEST_CASE_METHOD(FakeCuda, "the built-ins fit millions of rows into CUDA's grid", "[surroundings][nvrtc]") {
    constexpr int rows = 65536 * 256 + 1;
    const yoke::DeviceArray<float> tall{context, {rows, 2}, {.padded_shape = {rows, 3}}};
    const yoke::DeviceArray<float> wide{context, {2, rows}};
    const yoke::DeviceArray<float> column{context, {rows}};
    CHECK_NOTHROW(yoke::fill(queue, tall, 1.0F));
    CHECK_NOTHROW(yoke::on(queue, tall) += column.view(yoke::all, yoke::new_axis));
    CHECK_NOTHROW(queue.copy(tall.view(yoke::all, yoke::Slice{.step = -1}), wide.permute({1, 0})));
    CHECK_NOTHROW(yoke::transpose(queue, tall, wide));
    CHECK_NOTHROW(yoke::transpose(queue, wide, tall));
    CHECK_NOTHROW(yoke::reduce_rows(queue, tall, column, yoke::Reduction::sum()));
    using Complex = yoke::DeviceArray<std::complex<float>>;
    CHECK_NOTHROW(yoke::masked_sum(queue, Complex{context, {rows, 1}}, column, Complex{context, {1}}));
    CHECK_NOTHROW(yoke::percentile5(queue, tall, yoke::DeviceArray<float>{context, {5, rows}}));
}
