#include "support/catch.hpp"

#include <complex>
#include <cstdint>
#include <limits>
#include <locale>

using yoke::DType;
using yoke::dtype;

TEST_CASE("dtypes have NumPy's names, and parse from them") {
    struct Triple {
        float x, y, z;
    };
    enum class Small : std::uint16_t {};
    CHECK(dtype<bool>.name() == "bool");
    CHECK(dtype<std::int8_t>.name() == "int8");
    CHECK(dtype<Small>.name() == "uint16");
    CHECK(dtype<const double>.name() == "float64");
    CHECK(dtype<std::complex<float>>.name() == "complex64");
    CHECK(dtype<Triple>.name() == "opaque12");
    for (const char* name : {"bool", "int64", "uint8", "float16", "complex128", "opaque3"}) {
        CHECK(DType::parse(name).name() == name);
    }
    CHECK(DType::parse(" F32 ") == dtype<float>);
    CHECK(DType::parse("u8") == dtype<std::uint8_t>);
    for (const char* bad : {"", "float", "float8", "opaque0", "i128"}) {
        CHECK_FAILS(InvalidArgument, "is not a dtype; there are bool, int8", DType::parse(bad));
    }
}

TEST_CASE("a shape is built from any mix of integer types") {
    const yoke::Shape shape{std::size_t{3}, short{4}, 5LL};
    CHECK(shape.to_string() == "(3, 4, 5)");
    CHECK(yoke::Shape{7}.to_string() == "(7,)");
    CHECK(yoke::Shape{}.rank() == 0);
    CHECK_FAILS(InvalidArgument, "the shape (3, 4, 5) has no axis 3", shape[3]);
    CHECK_FAILS(InvalidArgument, "at most 8 axes", yoke::Shape{std::vector<std::int64_t>(9, 1)});
    STATIC_REQUIRE(!std::is_convertible_v<yoke::Shape, yoke::LaunchSize>);
}

TEST_CASE("sizes that cannot be are refused") {
    using Bytes = yoke::HostArray<std::uint8_t>;
    CHECK_FAILS(InvalidArgument, "negative", Bytes{{3, -1}});
    CHECK_FAILS(InvalidArgument, "overflows", Bytes{{1LL << 32, 1LL << 32}});
    CHECK_FAILS(InvalidArgument, "overflows", Bytes{{0, 1LL << 32, 1LL << 32}});
    CHECK_FAILS(InvalidArgument, "overflows", Bytes{{SIZE_MAX}});
    CHECK_FAILS(OutOfMemory, "the machine has", Bytes{{1LL << 50}});
}

TEST_CASE("cover rounds up to whole work-groups") {
    CHECK(yoke::cover({1000, 3}, {256, 2}) == yoke::Grid{{1024, 4}, {256, 2}});
    CHECK(yoke::cover({512}, {256}) == yoke::Grid{{512}, {256}});
    CHECK(yoke::cover({0}, {256}).global.x == 0);
    CHECK_FAILS(InvalidArgument, "work-groups of 0", yoke::cover({5}, {0}));
    CHECK_FAILS(InvalidArgument, "cannot cover", yoke::cover({SIZE_MAX}, {2}));
}

TEST_CASE("numbers become C literals of their type, whatever the locale") {
    struct Commas : std::numpunct<char> {
        [[nodiscard]] char do_decimal_point() const override { return ','; }
        [[nodiscard]] char do_thousands_sep() const override { return '.'; }
        [[nodiscard]] std::string do_grouping() const override { return "\3"; }
    };
    const std::locale previous = std::locale::global(std::locale{std::locale{}, new Commas});
    const std::vector<std::string> texts{yoke::Define{0.5}.text(),
                                         yoke::Define{2.0F}.text(),
                                         yoke::Define{1e30F}.text(),
                                         yoke::Define{-1234567}.text(),
                                         yoke::Define{true}.text(),
                                         yoke::Shape{1000000}.to_string(),
                                         yoke::Define{-std::numeric_limits<float>::infinity()}.text()};
    std::locale::global(previous);
    CHECK(texts == std::vector<std::string>{"0.5", "2.0f", "1e+30f", "-1234567", "1", "(1000000,)", "(-1.0f / 0.0f)"});
}

TEST_CASE("a handle that was moved from is still good") {
    yoke::HostArray<int> first{{3}};
    const yoke::HostArray<int> second = std::move(first);
    first(1) = 7;  // NOLINT(bugprone-use-after-move)
    CHECK(second(1) == 7);
}
