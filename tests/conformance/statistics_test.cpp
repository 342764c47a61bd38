// Reductions as expressions: their values and types, and what they fuse with.
#include <yoke/statistics.hpp>

#include "conformance/model.hpp"
#include "support/spaces.hpp"

namespace {

using test::Extents;
using test::Model;
using test::Values;
using yoke::keepdims;
namespace host = test::statistic;

struct Summarising : test::Modelling {
    static Model sums_of(const Model& x, const Extents& axes, bool keep = false) {
        return x.reduced(sum(x.expression, yoke::Shape{axes}, {keep}), axes, keep, host::sum);
    }

    static Model standardised(const Model& x, const Extents& axes) {
        const Model means = x.reduced(mean(x.expression, yoke::Shape{axes}, keepdims), axes, true, host::mean);
        const Model variances = x.reduced(var(x.expression, yoke::Shape{axes}, keepdims), axes, true, host::variance);
        return test::combined(test::combined(x, means, std::minus{}), variances,
                              [](const auto& centred, const auto& variance) {
                                  using std::sqrt;
                                  return centred / sqrt(variance + 1e-5);
                              });
    }

    /// In the default configuration, and in the last, which on a CPU is the form for a GPU.
    void check_in_both_forms(const Model& model, long double tolerance = 0) {
        const yoke::Array dest{context, model.expression.dtype(), yoke::Shape{model.shape}};
        const yoke::TuningProblem problem = yoke::on(queue, dest).tuning_problem(model.expression);
        const std::vector<yoke::Config> configs = test::configurations(problem.space);
        const auto team = [](const yoke::Config& config) { return config.get<int>("TEAM"); };
        for (const yoke::Config& config : {*problem.default_config, std::ranges::max(configs, {}, team)}) {
            CAPTURE(config.to_string());
            test::randomise(*this, dest);
            problem.prepare(config)(queue);
            require_values(dest, model, tolerance);
        }
    }
};

}  // namespace

TEST_CASE("reductions have NumPy's types and shapes", "[statistics]") {
    const auto types = [](auto* reduction) {
        std::string names;
        for (const char* type : {"bool", "i8", "u16", "f16", "f32", "c64"})
            names += reduction(yoke::Array{yoke::DType::parse(type), {2}}, {}, {}).dtype().name() + " ";
        return names;
    };
    for (auto* each : {yoke::sum, yoke::prod, yoke::nansum, yoke::nanprod})
        CHECK(types(each) == "int64 int64 uint64 float16 float32 complex64 ");
    for (auto* each : {yoke::mean, yoke::nanmean})
        CHECK(types(each) == "float64 float64 float64 float16 float32 complex64 ");
    for (auto* each : {yoke::var, yoke::stddev, yoke::nanvar, yoke::nanstd})
        CHECK(types(each) == "float64 float64 float64 float16 float32 float32 ");
    for (auto* each : {yoke::amin, yoke::amax, yoke::nanmin, yoke::nanmax})
        CHECK(types(each) == "bool int8 uint16 float16 float32 complex64 ");
    for (auto* each : {yoke::argmin, yoke::argmax, yoke::nanargmin, yoke::nanargmax, yoke::count_nonzero})
        CHECK(types(each) == "int64 int64 int64 int64 int64 int64 ");
    for (auto* each : {yoke::any_of, yoke::all_of}) CHECK(types(each) == "bool bool bool bool bool bool ");

    const yoke::HostArray<float> x{{2, 0, 5}};
    CHECK(sum(x).shape() == yoke::Shape{});
    CHECK(sum(x, {}, keepdims).shape() == yoke::Shape{1, 1, 1});
    CHECK(mean(x, {-1, 0}).shape() == yoke::Shape{0});
    CHECK(argmax(x, 2, keepdims).shape() == yoke::Shape{2, 0, 1});
    CHECK_FAILS(InvalidArgument, "there is no axis 3 in the shape (2, 0, 5)", sum(x, {0, 3}));
    CHECK_FAILS(InvalidArgument, "there is no axis -4", var(x, -4));
    CHECK_FAILS(InvalidArgument, "the axes (2, -1) name axis 2 twice", sum(x, {2, -1}));
    CHECK_FAILS(InvalidArgument, "argmax has no elements to choose from", argmax(x, 1));
    CHECK_FAILS(InvalidArgument, "nanmin has no elements to choose from", nanmin(x));
    CHECK_FAILS(InvalidArgument, "mean has no ddof", mean(x, 0, {.ddof = 1}));
}

TEST_CASE_METHOD(Summarising, "each reduction is right, with ties, infinities and NaN", "[statistics]") {
    const yoke::DeviceArray<float> array{context, {40, 9}};
    std::vector<float> values = random.values<float>(array.size());
    for (float& value : values)
        value = random.one_in(9) ? random.pick<float>({0, 0, 1, 1, -1, NAN, NAN, INFINITY}) : value;
    std::fill_n(values.begin(), 9, NAN);
    std::fill_n(values.begin() + 9, 9, 0.0F);
    array.set(queue, values);
    const Model x{queue, array};

    using Statistic = std::function<long double(const Values&)>;
    const auto skipping = [](const Statistic& statistic) {
        return [=](const Values& run) { return statistic(host::without_nan(run)); };
    };
    const auto extreme = [](int sign) {
        return [=](const Values& run) { return run.empty() ? NAN : run[host::place_of_extreme(run, sign)]; };
    };
    const auto place = [](int sign, long double for_nan) {
        return [=](Values run) {
            std::ranges::replace_if(
                run, [](long double value) { return std::isnan(value); }, for_nan);
            return host::place_of_extreme(run, sign);
        };
    };
    const auto product = [](const Values& run) {
        return std::accumulate(run.begin(), run.end(), 1.0L, std::multiplies{});
    };
    const auto deviation = [](const Values& run) {
        return run.size() < 2 ? NAN : std::sqrt(host::variance(run) * run.size() / (run.size() - 1));
    };
    const auto zeros = [](const Values& run) { return std::ranges::count(run, 0); };
    const auto check_one = [&](const yoke::Expression& formula, const Statistic& statistic) {
        check(x.reduced(formula, {1}, false, statistic), 2e-6);
    };
    check_one(prod(array, 1), product);
    check_one(mean(array, 1), host::mean);
    check_one(stddev(array, 1, {.ddof = 1}), deviation);
    check_one(amin(array, 1), extreme(-1));
    check_one(argmax(array, 1), place(1, NAN));
    check_one(any_of(array, 1), [&](const Values& run) { return zeros(run) != 9; });
    check_one(all_of(array, 1), [&](const Values& run) { return zeros(run) == 0; });
    check_one(nanprod(array, 1), skipping(product));
    check_one(nanmean(array, 1), skipping(host::mean));
    check_one(nanvar(array, 1), skipping(host::variance));
    check_one(nanstd(array, 1, {.ddof = 1}), skipping(deviation));
    check_one(nanmin(array, 1), skipping(extreme(-1)));
    check_one(nanmax(array, 1), skipping(extreme(1)));
    check_one(nanargmin(array, 1), place(-1, INFINITY));
    check_one(nanargmax(array, 1), place(1, -INFINITY));
    check_one(reduce(array, {"a + b // the user's", "0"}, 1), host::sum);

    const auto none = array.view(yoke::Slice{0, 2}, yoke::Slice{0, 0});
    CHECK(download(yoke::eval<float>(queue, sum(none, 1) + 2 * prod(none, 1) + isnan(mean(none, 1)) +
                                                isnan(var(none, 1)))) == std::vector{4.0F, 4.0F});
}

TEST_CASE_METHOD(Summarising, "complex numbers have means, variances and an order", "[statistics][float64]") {
    using Complex = std::complex<float>;
    const auto z = upload<Complex>({{1, 5}, {3, -1}, {3, 2}, {-3, 2}, {0, NAN}});
    const auto clean = z.view(yoke::Slice{0, 4});
    CHECK(yoke::eval<Complex>(queue, mean(clean) + 100 * amax(clean) + 1000 * argmin(clean)).get(queue)() ==
          Complex{3301, 202});
    CHECK(std::abs(yoke::eval<float>(queue, nanvar(z)).get(queue)() - 10.5) < 1e-5);
}

TEST_CASE_METHOD(Summarising, "any axes of any shape are summed, in both forms of the kernel", "[statistics]") {
    const std::vector<std::pair<yoke::Shape, Extents>> cases{{{6, 50, 36}, {1}},
                                                             {{9, 5, 131}, {0, 2}},
                                                             {{3, 4, 2, 5, 3, 2}, {0, 2, 4}},
                                                             {{2, 400'003}, {1}},
                                                             {{3001, 20}, {0}}};
    for (const auto& [shape, axes] : cases) {
        CAPTURE(shape, axes);
        check_in_both_forms(sums_of(dense(yoke::dtype<std::int16_t>, shape), axes));
    }
}

TEST_CASE_METHOD(Summarising, "the first of equal extremes is found, however the work is shared out", "[statistics]") {
    const auto check_places = [&](const Model& x, const Extents& axes) {
        check_in_both_forms(x.reduced(argmax(x.expression, yoke::Shape{axes}), axes, false,
                                      [](const Values& run) { return host::place_of_extreme(run, 1); }));
    };
    const yoke::DeviceArray<std::uint8_t> bytes{context, {1301, 203}};
    test::randomise(*this, bytes);
    check_places({queue, bytes.view(yoke::Slice{.step = -1}).permute({1, 0})}, {0, 1});
    check_places(dense(yoke::dtype<float>, {1100, 8}, true), {0});
}

TEST_CASE_METHOD(Summarising, "a variance is stable for data with a large mean", "[statistics]") {
    for (const auto& [shape, axis] : {std::pair<yoke::Shape, int>{{2, 600'001}, 1}, {{40'000, 8}, 0}}) {
        const Model x{queue, yoke::eval(queue, dense(yoke::dtype<float>, shape).expression * 2 + 1e6)};
        check_in_both_forms(x.reduced(var(x.expression, axis), {axis}, false, host::variance), 2e-6);
    }
}

TEST_CASE_METHOD(Summarising, "a long variance does not drift with a trend", "[statistics]") {
    const yoke::Expression spread = var(yoke::linspace<float>(0, 1, 1 << 26));
    CHECK(std::abs(download(yoke::eval<float>(queue, spread))[0] * 12.0 - 1) < 1e-6);
}

TEST_CASE_METHOD(Summarising, "a long reduction leaves nothing in use in the pool", "[statistics]") {
    const auto ones = yoke::DeviceArray<int>::full(queue, {1 << 20}, 1);
    const yoke::CommandQueue fresh{context};
    queue.finish();
    const std::size_t before = context.pool_usage().in_use;
    CHECK(yoke::reduce(fresh, ones, yoke::Reduction::sum()) == 1 << 20);
    CHECK(context.pool_usage().in_use == before);
}

TEST_CASE_METHOD(Summarising, "a float32 sum is within 1e-6 of the exact one, and repeats", "[statistics]") {
    constexpr std::int64_t count = 3 << 21;
    // Equal terms are the worst case, as their errors do not cancel.
    for (const float value : {0.1F, 0.7F, 1.9999F}) {
        const auto values = yoke::DeviceArray<float>::full(queue, {count}, value);
        for (const auto& [rows, axis] : {std::pair{1, 1}, {1536, 1}, {count / 4, 0}, {768, 0}}) {
            const yoke::Expression sums = sum(values.reshape({rows, -1}), axis);
            const double exact = double{value} * static_cast<double>(axis == 0 ? rows : count / rows);
            CHECK(std::abs(download(yoke::eval<float>(queue, sums)).back() / exact - 1) < 1e-6);
        }
    }
    const yoke::Expression total = sum(dense(yoke::dtype<float>, {1, count}).expression, 1);
    const std::vector first = download(yoke::eval<float>(queue, total));
    for (int run = 0; run != 20; ++run) REQUIRE(download(yoke::eval<float>(queue, total)) == first);
}

TEST_CASE_METHOD(Summarising, "rows that fit on the chip are standardised by one kernel, also in place",
                 "[statistics]") {
    for (const auto& [shape, axis] : {std::pair<yoke::Shape, int>{{37, 60}, 1}, {{5, 1025}, 1}, {{23, 68}, 0}}) {
        CAPTURE(shape);
        const Model model = standardised(dense(yoke::dtype<float>, shape), {axis});
        CHECK(kernels_of(model.expression) == 1);
        check_in_both_forms(model, 2e-6);
    }
    const yoke::DeviceArray<float> x{context, {37, 60}};
    test::randomise(*this, x);
    const Model in_place = standardised({queue, x}, {1});
    CHECK(yoke::on(queue, x).explain(in_place.expression).size() == 1);
    yoke::on(queue, x) = in_place.expression;
    require_values(x, in_place, 2e-6);
}

TEST_CASE_METHOD(Summarising, "what cannot fuse goes through temporaries", "[statistics]") {
    const Model long_rows = standardised(dense(yoke::dtype<float>, {2, 100'000}), {1});
    CHECK(kernels_of(long_rows.expression) == 3);
    check(long_rows, 2e-6);

    // The totals of the rows are subtracted from the columns.
    const Model square = dense(yoke::dtype<std::int16_t>, {19, 19});
    const Model crossed = test::combined(square, sums_of(square, {1}), std::minus{});
    CHECK(kernels_of(crossed.expression) == 2);
    check(crossed);
}

TEST_CASE_METHOD(Summarising, "a reduction fuses with those inside it and with what follows it", "[statistics]") {
    const Model x = dense(yoke::dtype<float>, {21, 200});
    const yoke::Expression log_sum =
        log(sum(exp(x.expression - amax(x.expression, 1, keepdims)), 1)) + amax(x.expression, 1);
    CHECK(kernels_of(log_sum) == 1);
    check_in_both_forms(x.reduced(log_sum, {1}, false,
                                  [](Values run) {
                                      for (long double& value : run) value = std::exp(value);
                                      return std::log(host::sum(run));
                                  }),
                        2e-6);

    const auto totals = upload<float>({10, 20});
    const auto rows = upload<float>({1, 2, 3, 4}).reshape({2, 2});
    yoke::on(queue, totals) += sum(rows, 1) * rows.view(0) + yoke::arange<float>(2);
    CHECK(download(totals) == std::vector<float>{13, 35});
    yoke::on(queue, totals) = sum(rows * totals, 1);
    CHECK(download(totals) == std::vector<float>{83, 179});
}

TEST_CASE_METHOD(Summarising, "a matrix is multiplied by several vectors, either way round", "[statistics]") {
    for (const int beams : {2, 7}) {
        const Model samples = dense(yoke::dtype<float>, {19, 132});
        check_in_both_forms(
            sums_of(test::combined(dense(yoke::dtype<float>, {beams, 19, 1}), samples, std::multiplies{}), {1}), 2e-6);
        if (beams == 7)
            check_in_both_forms(
                sums_of(test::combined(dense(yoke::dtype<float>, {beams, 1, 132}), samples, std::multiplies{}), {2}),
                1e-5);
    }
}

TEST_CASE_METHOD(Summarising, "a long reduction is recorded, and replayed beside the queue that recorded it",
                 "[statistics][recording]") {
    const auto ones = yoke::DeviceArray<int>::full(queue, {1 << 20}, 1);
    const auto direct = upload<std::int64_t>({0});
    const auto replayed = upload<std::int64_t>({0});
    const yoke::Recording recording{queue, [&] { yoke::on(queue, replayed) += sum(ones); }};
    const yoke::CommandQueue other{context};
    for (int round = 0; round != 10; ++round) {
        recording.replay(other);
        yoke::on(queue, direct) += sum(ones);
    }
    other.finish();
    CHECK(download(direct)[0] == 10 << 20);
    CHECK(download(replayed)[0] == 10 << 20);
}

TEST_CASE_METHOD(Summarising, "fused reductions stay within small arrays", "[statistics][simulated]") {
    check_in_both_forms(standardised(dense(yoke::dtype<float>, {3, 37}), {1}), 2e-6);
    check_in_both_forms(sums_of(dense(yoke::dtype<float>, {1030, 3}), {0}), 1e-5);
}

TEST_CASE_METHOD(Summarising, "reductions, indices and rolls reach past 2^32 elements", "[statistics][gpu][large]") {
    constexpr std::int64_t count = (std::int64_t{1} << 32) + 7;
    const auto x = yoke::eval<std::uint8_t>(queue, yoke::arange(count) == count - 2);
    const auto result = [&](const yoke::Expression& value) {
        return download(yoke::eval<std::int64_t>(queue, value))[0];
    };
    CHECK(result(argmax(x)) == count - 2);
    CHECK(result(argmax(roll(x, -3, 0))) == count - 5);
    CHECK(result(count_nonzero(x == 0)) == count - 1);
    CHECK(result(sum(yoke::arange(count) >= 5)) == count - 5);
    const auto rows = x.view(yoke::Slice{7}).reshape({-1, 64});
    yoke::on(queue, rows) = amax(rows, 1, keepdims) - rows;
    CHECK(result(sum(x)) == 63);
}
