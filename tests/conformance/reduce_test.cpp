#include "conformance/numbers.hpp"
#include "support/spaces.hpp"

namespace {

using test::HostedView;
using test::Number;
using yoke::DType;
using yoke::Reduction;

enum class Kind : std::uint8_t { sum, min, max };

Reduction reduction_for(Kind kind) {
    return std::array{Reduction::sum(), Reduction::min(), Reduction::max()}.at(static_cast<std::size_t>(kind));
}

long double precision_of(DType dtype) {
    return dtype.size / (dtype.kind == DType::Kind::complex ? 2 : 1) == 4 ? 2e-6L : 1e-14L;
}

bool is_total(Number got, std::span<const Number> values, Kind kind, DType dtype) {
    Number total = kind == Kind::sum ? 0 : values.front();
    long double size = 0;
    std::uint64_t wrapped = 0;
    for (const Number& value : values) {
        const long double x = value.real();
        if (kind == Kind::sum) total += value;
        if (kind != Kind::sum && (std::isnan(x) || (kind == Kind::min ? x < total.real() : x > total.real())))
            total = x;
        size += std::abs(value);
    }
    if (kind != Kind::sum) return test::is_near(got, total, 0);
    if (dtype.kind == DType::Kind::boolean) return got == Number{total != Number{} ? 1.0L : 0.0L};
    if (dtype.kind == DType::Kind::real || dtype.kind == DType::Kind::complex) {
        return test::is_near(got, total, size * precision_of(dtype));
    }
    const auto bits = [](Number x) {
        return x.real() < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(x.real()))
                            : static_cast<std::uint64_t>(x.real());
    };
    for (const Number& value : values) wrapped += bits(value);
    return (wrapped - bits(got)) << (64 - 8 * dtype.size) == 0;
}

struct Reducing : OnDevice {
    HostedView any_view(DType dtype, const test::Extents& shape, bool plain) {
        return {*this, dtype, test::ViewRecipe{random, shape, plain}};
    }

    bool rows_are_right(const yoke::Array& src, const yoke::Array& dest, Kind kind) {
        const std::vector<Number> values = test::numbers_in(queue, src);
        const auto cols = static_cast<std::size_t>(src.shape()[1]);
        std::size_t row = 0;
        return std::ranges::all_of(test::numbers_in(queue, dest), [&](Number got) {
            return is_total(got, std::span{values}.subspan(row++ * cols, cols), kind, dest.dtype());
        });
    }

    void check_rows(const yoke::Array& src, Kind kind) {
        CAPTURE(src.dtype().name(), src.shape().to_string(), src.strides().to_string(), src.offset(), kind);
        test::randomise(*this, src, kind != Kind::sum);
        const HostedView dest = any_view(src.dtype(), {src.shape()[0]}, false);
        yoke::reduce_rows(queue, src, dest.array, reduction_for(kind));
        CHECK(rows_are_right(src, dest.array, kind));
        CHECK(test::only_the_view_changed(queue, dest));
    }

    bool weighted_sums_are_right(const yoke::Array& src, const yoke::Array& weights, const yoke::Array& dest) {
        std::vector<Number> terms = test::numbers_in(queue, src.permute({1, 0}));
        const std::vector<Number> factors = test::numbers_in(queue, weights);
        for (std::size_t i = 0; i != terms.size(); ++i) {
            terms[i] =
                factors[i % factors.size()].real() * (dest.dtype() == src.dtype() ? terms[i] : std::abs(terms[i]));
        }
        std::size_t col = 0;
        return std::ranges::all_of(test::numbers_in(queue, dest), [&](Number got) {
            return is_total(got, std::span{terms}.subspan(col++ * factors.size(), factors.size()), Kind::sum,
                            dest.dtype());
        });
    }

    void check_masked_sum(const yoke::Array& src, yoke::Summand summand) {
        CAPTURE(src.dtype().name(), src.shape().to_string(), src.strides().to_string(), src.offset(), summand);
        const DType total =
            summand == yoke::Summand::value ? src.dtype() : DType{DType::Kind::real, src.dtype().size / 2};
        const HostedView weights = any_view(yoke::dtype<float>, {src.shape()[0]}, false);
        const HostedView dest = any_view(total, {src.shape()[1]}, false);
        test::randomise(*this, src);
        test::randomise(*this, weights.array);
        yoke::masked_sum(queue, src, weights.array, dest.array, summand);
        CHECK(weighted_sums_are_right(src, weights.array, dest.array));
        CHECK(test::only_the_view_changed(queue, dest));
    }

    /// Runs some of a problem's configurations, each into a poisoned output. `is_right` is given that.
    template <typename IsRight>
    void check_configurations(const yoke::TuningProblem& problem, const IsRight& is_right) {
        std::vector<yoke::Config> configs = test::configurations(problem.space);
        configs.resize(std::min<std::size_t>(configs.size(), 5));
        for (const yoke::Config& config : configs) {
            CAPTURE(config.to_string());
            test::randomise(*this, problem.outputs.front().array);
            problem.prepare(config)(queue);
            CHECK(is_right(problem.outputs.front().array));
        }
    }
};

}  // namespace

TEST_CASE_METHOD(Reducing, "row sums are right for every awkward shape", "[reduce]") {
    const std::vector<test::Extents> shapes{{0, 4},   {5, 0},     {1, 1},    {70001, 3}, {257, 31},  {33, 64},
                                            {65, 65}, {67, 1023}, {7, 4097}, {3, 32769}, {1, 300007}};
    for (const test::Extents& shape : shapes) {
        check_rows(yoke::Array{context, yoke::dtype<float>, yoke::Shape{shape}}, Kind::sum);
        check_rows(any_view(yoke::dtype<float>, shape, true).array, Kind::sum);
    }
    for (int round = 0; round < 6; ++round) {
        check_rows(any_view(yoke::dtype<float>, {random.between(130, 250), random.between(520, 1000)}, false).array,
                   Kind::sum);
    }
}

TEST_CASE_METHOD(Reducing, "a few short rows are summed", "[reduce]") {
    for (const std::int64_t cols : {2, 3, 7})
        check_rows(yoke::Array{context, yoke::dtype<float>, {3, cols}}, Kind::sum);
}

TEST_CASE_METHOD(Reducing, "a reduction with no results has nothing to tune", "[reduce]") {
    yoke::MaskedSum sum{queue, yoke::dtype<std::complex<float>>, {5, 0}};
    sum.allocate();
    const yoke::TuningProblem problem = sum.tuning_problem();
    REQUIRE(problem.space.count() == 1);
    CHECK_NOTHROW(problem.prepare(test::configurations(problem.space).front())(queue));
}

TEST_CASE_METHOD(Reducing, "rows are reduced in every dtype, with NaN, infinities and ties", "[reduce][float64]") {
    const std::vector<std::pair<const char*, Kind>> cases{{"bool", Kind::sum}, {"u8", Kind::sum},  {"i8", Kind::min},
                                                          {"i16", Kind::max},  {"u32", Kind::min}, {"i64", Kind::sum},
                                                          {"u64", Kind::max},  {"f32", Kind::min}, {"f64", Kind::max},
                                                          {"c64", Kind::sum},  {"c128", Kind::sum}};
    for (const auto& [type, kind] : cases) check_rows(any_view(DType::parse(type), {101, 131}, true).array, kind);
    check_rows(any_view(yoke::dtype<float>, {1009, 13}, true).array, Kind::max);
    check_rows(yoke::Array{context, yoke::dtype<std::uint8_t>, {700, 264}}.permute({1, 0}), Kind::max);
}

TEST_CASE_METHOD(Reducing, "reductions are right in their other configurations", "[reduce]") {
    for (const yoke::Shape& shape : {yoke::Shape{37, 1021}, {2, 150001}}) {
        yoke::ReduceRows rows{queue, yoke::dtype<float>, shape, Reduction::sum()};
        rows.bind("src", yoke::Array{context, yoke::dtype<float>, shape});
        test::randomise(*this, rows.array("src"));
        check_configurations(rows.tuning_problem(), [&](const yoke::Array& dest) {
            return rows_are_right(rows.array("src"), dest, Kind::sum);
        });
    }
    yoke::MaskedSum masked{queue, yoke::dtype<std::complex<float>>, {1031, 526}};
    masked.allocate();
    for (const char* slot : {"src", "weights"}) test::randomise(*this, masked.array(slot));
    check_configurations(masked.tuning_problem(), [&](const yoke::Array& dest) {
        return weighted_sums_are_right(masked.array("src"), masked.array("weights"), dest);
    });
}

TEST_CASE_METHOD(Reducing, "a whole view is reduced without its padding", "[reduce]") {
    const std::vector<test::Extents> shapes{{}, {0, 3}, {1009}, {37, 41}, {5, 7, 300}, {3, 2, 4, 3, 5}};
    for (const test::Extents& shape : shapes) {
        for (const bool plain : {true, false}) {
            const yoke::DeviceArray<int> src{any_view(yoke::dtype<int>, shape, plain).array};
            CAPTURE(src.shape().to_string(), src.strides().to_string());
            CHECK(is_total(yoke::reduce(queue, src, Reduction::sum()), test::numbers_in(queue, src), Kind::sum,
                           src.dtype()));
        }
    }
    const yoke::DeviceArray<int> repeated{upload(std::vector{1, 2, 4}).broadcast_to({1000, 3})};
    CHECK(yoke::reduce(queue, repeated, Reduction::sum()) == 7000);

    yoke::Reduce operation{queue, yoke::dtype<int>, {2, 2}, Reduction::sum()};
    operation.allocate();
    operation.array<int>("src").set(queue, std::vector{1, 2, 3, 4});
    operation.run();
    CHECK(download(operation.array<int>("dest")) == std::vector{10});
}

TEST_CASE_METHOD(Reducing, "a reduction can be the user's, or in a wider type", "[reduce]") {
    CHECK(yoke::reduce(queue, upload(std::vector{3, -5, 7}), {"a * b", "1"}) == -105);
    using Complex = std::complex<float>;
    CHECK(yoke::reduce(queue, upload<Complex>({{0, 1}, {1, 2}}), {"complex_mulf(a, b)", "make_float2(1, 0)"}) ==
          Complex{-2, 1});
    const auto count = poisoned<std::int64_t>(1);
    yoke::reduce(queue, upload(std::vector<std::uint8_t>(1001, 255)), count, Reduction::sum().in(count.dtype()));
    CHECK(download(count) == std::vector<std::int64_t>{255255});
    CHECK_FAILS(CompileError, "mistake", yoke::reduce(queue, upload(std::vector{3}), {"mistake", "1"}));
}

TEST_CASE_METHOD(Reducing, "sums repeat bit for bit, and may land in their own source", "[reduce]") {
    const yoke::DeviceArray<float> src{context, {3, 300007}};
    const auto sums = poisoned<float>(3);
    test::randomise(*this, src);
    yoke::reduce_rows(queue, src, sums, Reduction::sum());
    yoke::reduce_rows(queue, src, src.view(1, yoke::Slice{0, 3}), Reduction::sum());
    CHECK(download(src.view(1, yoke::Slice{0, 3})) == download(sums));
}

TEST_CASE_METHOD(Reducing, "masked sums are right for every awkward shape", "[reduce][float64]") {
    const DType single = yoke::dtype<std::complex<float>>;
    for (const yoke::Shape& shape :
         {yoke::Shape{0, 3}, {3, 0}, {1, 1}, {3, 5003}, {20011, 3}, {1025, 130}, {257, 515}}) {
        check_masked_sum(yoke::Array{context, single, shape}, yoke::Summand::value);
    }
    check_masked_sum(yoke::Array{context, single, {67, 700}}.permute({1, 0}), yoke::Summand::value);
    check_masked_sum(any_view(single, {129, 67}, false).array, yoke::Summand::magnitude);
    for (const yoke::Summand summand : {yoke::Summand::value, yoke::Summand::magnitude}) {
        check_masked_sum(any_view(yoke::dtype<std::complex<double>>, {129, 67}, true).array, summand);
    }
}

TEST_CASE_METHOD(Reducing, "reductions work in shared memory", "[reduce][shared]") {
    check_rows(yoke::Array{context, yoke::dtype<float>, {65, 65}, {.memory = yoke::Memory::shared}}, Kind::sum);
}

TEST_CASE_METHOD(Reducing, "reductions refuse what does not fit", "[reduce]") {
    const yoke::DeviceArray<float> src{context, {2, 3}};
    const yoke::DeviceArray<std::complex<float>> complex{context, {2, 3}};
    const auto two = poisoned<float>(2);
    CHECK_FAILS(InvalidArgument, "reduce_rows: dest must be float32 of shape (2,), but is int32 of shape (2,)",
                yoke::reduce_rows(queue, src, poisoned<int>(2), Reduction::sum()));
    CHECK_FAILS(InvalidArgument, "src must have 2 axes", yoke::reduce_rows(queue, two, two, Reduction::sum()));
    CHECK_FAILS(InvalidArgument, "empty row",
                yoke::reduce_rows(queue, src.view(yoke::all, yoke::Slice{0, 0}), two, Reduction::min()));
    CHECK_FAILS(InvalidArgument, "no minimum or maximum", yoke::reduce(queue, complex, Reduction::max()));
    CHECK_FAILS(InvalidArgument, "dest must be float32 of shape ()", yoke::reduce(queue, src, two, Reduction::sum()));
    CHECK_FAILS(InvalidArgument, "dest repeats",
                yoke::reduce_rows(queue, src, poisoned<float>(1).broadcast_to({2}), Reduction::sum()));
    CHECK_FAILS(InvalidArgument, "another context",
                yoke::reduce_rows(yoke::CommandQueue{yoke::Context{context.device()}}, src, two, Reduction::sum()));
    CHECK_FAILS(InvalidArgument, "src must be complex", yoke::masked_sum(queue, src, two, two));
    CHECK_FAILS(InvalidArgument, "weights must be float32 of shape (2,)",
                yoke::masked_sum(queue, complex, poisoned<float>(3), complex.view(0)));
    CHECK(download(two) == download(poisoned<float>(2)));
}

TEST_CASE_METHOD(Reducing, "a long sum of one value does not drift, by any built-in", "[reduce]") {
    constexpr std::int64_t count = (1 << 22) + 3;
    const auto values = yoke::DeviceArray<float>::full(queue, {2 * count}, 0.1F);
    const auto ones = yoke::DeviceArray<float>::full(queue, {count}, 1.0F);
    const auto error = [](float sum) { return std::abs(sum / (double{0.1F} * count) - 1); };
    CHECK(error(yoke::reduce(queue, values, Reduction::sum()) / 2) < 2e-6);
    const yoke::DeviceArray<float> rows{values.buffer(), {2, count}};
    const yoke::DeviceArray<float> columns{values.buffer(), {count, 2}};
    for (const auto& src : {rows, columns.permute({1, 0})}) {
        const auto sums = poisoned<float>(2);
        yoke::reduce_rows(queue, src, sums, Reduction::sum());
        CHECK(error(download(sums)[1]) < 2e-6);
    }
    const auto pairs = yoke::DeviceArray<std::complex<float>>::full(queue, {count, 3}, {0.1F, 0});
    const auto sums = poisoned<std::complex<float>>(3);
    yoke::masked_sum(queue, pairs, ones, sums);
    CHECK(error(download(sums)[2].real()) < 2e-6);
}

TEST_CASE_METHOD(Reducing, "any byte but 0 is true, and counts as 1", "[reduce]") {
    std::vector<std::uint8_t> bytes = random.values<std::uint8_t>(1003);
    for (std::uint8_t& byte : bytes) byte = random.one_in(3) ? 0 : byte;
    const yoke::DeviceArray<bool> flags{upload(bytes).reinterpret(yoke::dtype<bool>)};
    const auto count = poisoned<std::int64_t>(1);
    yoke::reduce(queue, flags, count, Reduction::sum().in(yoke::dtype<std::int64_t>));
    CHECK(download(count)[0] == std::ssize(bytes) - std::ranges::count(bytes, 0));

    const auto tripled = poisoned<int>(bytes.size());
    yoke::on(queue, tripled) = flags * 3;
    std::vector<int> expected(bytes.size());
    std::ranges::transform(bytes, expected.begin(), [](std::uint8_t byte) { return byte != 0 ? 3 : 0; });
    CHECK(download(tripled) == expected);
}

TEST_CASE_METHOD(Reducing, "reductions stay within small arrays", "[reduce][simulated]") {
    for (const yoke::Shape& shape : {yoke::Shape{70, 3}, {9, 67}, {2, 1031}, {1, 33001}}) {
        check_rows(yoke::Array{context, yoke::dtype<float>, shape}, Kind::sum);
    }
    check_rows(yoke::Array{context, yoke::dtype<std::uint8_t>, {3, 301}}, Kind::max);
    check_masked_sum(yoke::Array{context, yoke::dtype<std::complex<float>>, {300, 35}}, yoke::Summand::value);
}

TEST_CASE_METHOD(Reducing, "reductions reach past 2^31 elements", "[reduce][gpu][large]") {
    constexpr std::int64_t rows = 3;
    constexpr std::int64_t cols = (std::int64_t{1} << 31) + 5;
    const yoke::DeviceArray<std::uint8_t> src{context, {rows, cols}};
    yoke::fill(queue, src, 1);
    yoke::fill(queue, src.view(-1, -1), 200);
    const auto sums = poisoned<std::int64_t>(rows);
    yoke::reduce_rows(queue, src, sums, Reduction::sum().in(sums.dtype()));
    CHECK(download(sums) == std::vector{cols, cols, cols + 199});
    CHECK(yoke::reduce(queue, src, Reduction::max()) == 200);

    const yoke::DeviceArray<std::uint8_t> columns{context, {cols}};
    yoke::reduce_rows(queue, src.permute({1, 0}), columns, Reduction::sum());
    CHECK(download(columns.view(yoke::Slice{-2})) == std::vector<std::uint8_t>{3, 202});
    CHECK(yoke::reduce(queue, columns, Reduction::min()) == 3);

    const yoke::DeviceArray<std::uint8_t> summary{context, {5, rows}};
    yoke::percentile5(queue, src, summary);
    CHECK(download(summary.view(yoke::all, -1)) == std::vector<std::uint8_t>{1, 200, 1, 1, 1});
}
