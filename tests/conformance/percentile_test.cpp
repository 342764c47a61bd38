#include "conformance/numbers.hpp"
#include "support/spaces.hpp"

namespace {

using test::Number;
using yoke::DType;

struct Ranking : OnDevice {
    bool is_right(const yoke::Array& src, const yoke::Array& dest) {
        const std::vector<Number> values = test::numbers_in(queue, src);
        const std::vector<Number> got = test::numbers_in(queue, dest.permute({1, 0}));
        const auto cols = static_cast<std::size_t>(src.shape()[1]);
        const bool complex = src.dtype() != dest.dtype();
        bool right = true;
        for (std::size_t row = 0; row != got.size() / 5; ++row) {
            std::vector<long double> sorted;
            for (const Number& value : std::span{values}.subspan(row * cols, cols)) {
                const long double x = complex ? std::abs(value) : value.real();
                if (!std::isnan(x)) sorted.push_back(x);
            }
            std::ranges::sort(sorted);
            if (sorted.empty()) sorted.push_back(std::numeric_limits<long double>::quiet_NaN());
            const std::size_t last = sorted.size() - 1;
            const std::array<std::size_t, 5> ranks{0, last, last / 4, 3 * last / 4, last / 2};
            for (std::size_t which = 0; which != ranks.size(); ++which) {
                const long double expected = sorted[ranks[which]];
                right &= test::is_near(got[5 * row + which], expected, complex ? 1e-6L * expected : 0);
            }
        }
        return right;
    }

    void check_as_it_is(const yoke::Array& src) {
        CAPTURE(src.dtype().name(), src.shape().to_string(), src.strides().to_string());
        const DType result =
            src.dtype().kind == DType::Kind::complex ? DType{DType::Kind::real, src.dtype().size / 2} : src.dtype();
        const test::HostedView dest{*this, result, test::ViewRecipe{random, {5, src.shape()[0]}, false}};
        yoke::percentile5(queue, src, dest.array);
        CHECK(is_right(src, dest.array));
        CHECK(test::only_the_view_changed(queue, dest));
    }

    void check(const char* type, const test::Extents& shape, bool plain = true) {
        const test::HostedView src{*this, DType::parse(type), test::ViewRecipe{random, shape, plain}};
        for (const bool awkward : {false, true}) {
            if (awkward && src.array.dtype().kind == DType::Kind::complex) continue;
            test::randomise(*this, src.array, awkward);
            check_as_it_is(src.array);
        }
    }
};

}  // namespace

TEST_CASE_METHOD(Ranking, "percentile5 takes elements by rank, with no interpolation", "[percentile]") {
    yoke::Percentile5 operation{queue, yoke::dtype<float>, {1, 6}};
    operation.allocate();
    operation.array<float>("src").set(queue, std::vector<float>{3, 1, 6, 2, 5, 4});
    operation.run();
    CHECK(download(operation.array<float>("dest")) == std::vector<float>{1, 6, 2, 4, 3});
}

TEST_CASE_METHOD(Ranking, "percentile5 is right for every length of row", "[percentile]") {
    for (const std::int64_t cols : {0, 1, 2, 13, 16, 17, 33, 256, 257, 513, 1031, 4096, 4097, 20011, 32769, 200003}) {
        check("f32", {cols > 30000 ? 3 : 37, cols});
    }
    check("f32", {0, 5});
    check("f32", {70001, 2});
    check("f32", {11, 700}, false);
    check("u8", {2 * info.compute_units + 1, 32771});
}

TEST_CASE_METHOD(Ranking, "percentile5 is right in each kind of dtype", "[percentile][float64]") {
    for (const char* type : {"i16", "u64", "f64", "c64"}) check(type, {3, 1031});
    check("i64", {3, 13});
    check("i8", {3, 40009});
}

TEST_CASE_METHOD(Ranking, "percentile5 is right in every dtype, by every method", "[percentile][float64][gpu]") {
    for (const char* type : {"bool", "i8", "u32", "i64", "f64", "c64", "c128"}) {
        for (const std::int64_t cols : {101, 1031, 40009}) check(type, {3, cols});
    }
}

TEST_CASE_METHOD(Ranking, "percentile5 copes with rows of one value, of NaN, and of a narrow range", "[percentile]") {
    for (const int cols : {13, 1031, 40009}) {
        const yoke::DeviceArray<float> src{context, {4, cols}};
        test::randomise(*this, src);
        yoke::fill(queue, src.view(0), -2.5F);
        yoke::fill(queue, src.view(yoke::Slice{1, 3}, yoke::Slice{1}), std::numeric_limits<float>::quiet_NaN());
        yoke::fill(queue, src.view(1, 0), std::numeric_limits<float>::quiet_NaN());
        yoke::on(queue, src.view(3)) += 1e5F;
        check_as_it_is(src);
    }
    check_as_it_is(yoke::DeviceArray<std::uint64_t>::full(queue, {3, 1031}, UINT64_MAX));
}

TEST_CASE_METHOD(Ranking, "percentile5 is right in its other configurations", "[percentile][wide-groups]") {
    for (const int cols : {100, 3001, 50021}) {
        yoke::Percentile5 operation{queue, yoke::dtype<float>, {3, cols}};
        operation.allocate();
        test::randomise(*this, operation.array("src"), true);
        const yoke::TuningProblem problem = operation.tuning_problem();
        const yoke::Array dest = problem.outputs.front().array.reinterpret(yoke::dtype<float>);
        for (const yoke::Config& config : test::configurations(problem.space)) {
            CAPTURE(cols, config.to_string());
            test::randomise(*this, dest);
            problem.prepare(config)(queue);
            CHECK(is_right(operation.array("src"), dest));
        }
    }
}

TEST_CASE_METHOD(Ranking, "percentile5 refuses what does not fit", "[percentile]") {
    const yoke::DeviceArray<int> src{context, {2, 3}};
    const yoke::DeviceArray<int> dest{context, {5, 2}};
    CHECK_FAILS(InvalidArgument, "dest must be int32 of shape (5, 2), but is int32 of shape (2, 5)",
                yoke::percentile5(queue, src, dest.permute({1, 0})));
    CHECK_FAILS(InvalidArgument, "no NaN", yoke::percentile5(queue, src.view(yoke::all, yoke::Slice{0, 0}), dest));
    CHECK_FAILS(InvalidArgument, "the limit is",
                yoke::percentile5(queue, src.view(0, 0).broadcast_to({2, 1LL << 32}), dest));
    CHECK_FAILS(InvalidArgument, "but is opaque4",
                yoke::percentile5(queue, src.reinterpret(DType::parse("opaque4")), dest));
}

TEST_CASE_METHOD(Ranking, "percentile5 stays within small arrays", "[percentile][simulated]") {
    for (const yoke::Shape& shape : {yoke::Shape{3, 13}, {2, 301}, {1, 32771}}) {
        const yoke::Array src{context, yoke::DType::parse(shape[0] == 1 ? "u8" : "f32"), shape};
        test::randomise(*this, src, true);
        check_as_it_is(src);
    }
}
