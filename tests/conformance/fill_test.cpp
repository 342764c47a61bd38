#include "conformance/hosted_view.hpp"

#include <cmath>
#include <complex>

namespace {

using test::HostedView;

struct Filling : OnDevice {
    template <std::size_t Size, typename Where>
    bool is_right(const Where& where) {
        std::array<std::byte, Size> value{};
        random.fill(value);
        const HostedView dest{*this, yoke::dtype<decltype(value)>, where};
        yoke::fill(queue, dest.array, value);
        for (std::size_t i = 0; i < dest.size(); ++i) dest.expect(i, value);
        return dest.as_expected();
    }

    template <std::size_t... Sizes>
    void check_sizes(const std::vector<HostedView::Rows>& matrices) {
        for (const HostedView::Rows& rows : matrices) {
            CAPTURE(rows.count, rows.width, rows.pitch, rows.offset);
            const std::vector<bool> right{is_right<Sizes>(rows)...};
            CHECK(right == std::vector(sizeof...(Sizes), true));
        }
    }

    /// What a fill leaves in an element of the named dtype, read as a `T`.
    template <typename T>
    T filled(const char* type, const auto& value) {
        const yoke::Array dest{context, yoke::DType::parse(type), {}};
        yoke::fill(queue, dest, value);
        return download(yoke::DeviceArray<T>{dest.reinterpret(yoke::dtype<T>)}).front();
    }
};

}  // namespace

TEST_CASE_METHOD(Filling, "fill sets elements of any size, and nothing around them", "[elementwise]") {
    check_sizes<1, 2, 3, 4, 8, 12, 16, 32, 301>(
        {{0, 5, 5}, {1, 1, 1}, {1, 4097, 4097, 1}, {7, 10007, 10007, 3}, {37, 211, 215, 5}});
}

TEST_CASE_METHOD(Filling, "fill sets random views", "[elementwise]") {
    for (const test::Extents& shape : {test::Extents{}, {263}, {13, 7}, {2, 3, 2, 1, 2, 3, 2, 5}}) {
        for (int round = 0; round < 2; ++round) {
            CHECK(is_right<4>(test::ViewRecipe{random, shape, false}));
            CHECK(is_right<12>(test::ViewRecipe{random, shape, false}));
        }
    }
}

TEST_CASE_METHOD(Filling, "fill stays within small arrays", "[elementwise][simulated]") {
    check_sizes<1, 12>({{1, 531, 531, 1}, {3, 131, 133, 2}});
}

TEST_CASE_METHOD(Filling, "fill converts a number that the elements can represent", "[elementwise]") {
    using Complex = std::complex<float>;
    CHECK(filled<float>("f32", 0) == 0.0F);
    CHECK(filled<float>("f32", 0.1) == 0.1F);
    CHECK(filled<float>("f32", -HUGE_VAL) == -HUGE_VALF);
    CHECK(std::isnan(filled<double>("f64", std::nanf(""))));
    CHECK(filled<Complex>("c64", std::complex<double>{1, -2}) == Complex{1, -2});
    CHECK(filled<Complex>("c64", 3) == Complex{3, 0});
    CHECK(filled<std::int8_t>("i8", -128.0) == -128);
    CHECK(filled<std::int64_t>("i64", std::int8_t{-3}) == -3);
    CHECK(filled<std::int64_t>("i64", std::uint64_t{INT64_MAX}) == INT64_MAX);
    CHECK(filled<std::uint8_t>("bool", 1) == 1);
    for (const auto& [value, bits] : {std::pair{0.0, 0},
                                      {-1.5, 0xbe00},
                                      {0.1, 0x2e66},
                                      {65504.0, 0x7bff},
                                      {1e-7, 2},
                                      {1.9999, 0x4000},
                                      {HUGE_VAL, 0x7c00}}) {
        CHECK(filled<std::uint16_t>("f16", value) == bits);
    }
}

TEST_CASE_METHOD(Filling, "fill refuses what does not fit, and changes nothing", "[elementwise]") {
    const auto bytes = upload(std::vector<std::uint8_t>{7, 8});
    CHECK_FAILS(InvalidArgument, "the value 256 does not fit dest's uint8, which holds whole numbers from 0 to 255",
                yoke::fill(queue, bytes, 256));
    CHECK_FAILS(InvalidArgument, "-1 does not fit", yoke::fill(queue, bytes, -1));
    CHECK_FAILS(InvalidArgument, "1.5 does not fit", yoke::fill(queue, bytes, 1.5));
    CHECK_FAILS(InvalidArgument, "nan does not fit", yoke::fill(queue, bytes, NAN));
    CHECK_FAILS(InvalidArgument, "dest is uint8, but the value is opaque3",
                yoke::fill(queue, bytes, std::array<char, 3>{}));
    CHECK_FAILS(InvalidArgument, "repeats its elements", yoke::fill(queue, bytes.broadcast_to({2, 2}), 0));
    CHECK(download(bytes) == std::vector<std::uint8_t>{7, 8});
    CHECK_FAILS(InvalidArgument, "1e+300 does not fit", filled<float>("f32", 1e300));
    CHECK_FAILS(InvalidArgument, "65520 does not fit", filled<short>("f16", 65520));
    CHECK_FAILS(InvalidArgument, "(1, 2) does not fit", filled<float>("f32", std::complex<float>{1, 2}));
    CHECK_FAILS(InvalidArgument, "dest is opaque4, but the value is int32", filled<int>("opaque4", 0));
    CHECK_FAILS(InvalidArgument, "host memory", yoke::fill(queue, yoke::HostArray<int>{{2}}, 0));
}

TEST_CASE_METHOD(Filling, "Fill is an operation, and can be tuned", "[elementwise]") {
    yoke::Fill operation{queue, yoke::dtype<float>, {3, 37}, 2};
    operation.run();
    CHECK(download(operation.array<float>("dest")) == std::vector(111, 2.0F));
    operation.set_value(0.5);
    CHECK_FAILS(InvalidArgument, "does not fit", operation.set_value(1e300));
    operation.run();
    CHECK(download(operation.array<float>("dest")) == std::vector(111, 0.5F));

    yoke::Fill structs{queue, yoke::DType::parse("opaque12"), {5}, std::array{1, 2, 3}};
    structs.allocate();
    for (const yoke::Fill* each : {&operation, &structs}) {
        yoke::TuningOptions options;
        options.search.budget = 1;
        const yoke::TuningResult result = yoke::tune(context, each->tuning_problem(), options);
        CHECK(result.check == yoke::TuningResult::Check::reference);
        CHECK(result.trials.at(0).status == yoke::TuningTrial::Status::ok);
    }
}
