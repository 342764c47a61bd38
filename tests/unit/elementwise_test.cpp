#include "support/spaces.hpp"
#include "unit/fixtures.hpp"

#include <complex>
#include <sstream>

using test::FakeCuda;

namespace {

yoke::Array array_of(const std::string& type, const yoke::Shape& shape = {}) {
    return {yoke::DType::parse(type), shape};
}

template <typename A, typename B>
concept Combinable = requires(A a, B b) { yoke::pow(a, b); };

static_assert(Combinable<yoke::DeviceArray<int>, std::complex<float>> && Combinable<char, yoke::Expression>);
static_assert(!Combinable<int, int> && !Combinable<yoke::Array, std::string> && !Combinable<yoke::Shape, yoke::Shape>);

}  // namespace

TEST_CASE("types promote as in NumPy 2", "[elementwise]") {
    // numpy.result_type of each dtype with each, and then with 1, 1.0 and 1j. The first column names the dtypes.
    const std::vector<std::string> table{
        "bool i8   i16  i32  i64  u8   u16  u32  u64  f32  f64  c64  c128 i64  f64  c128",
        "i8   i8   i16  i32  i64  i16  i32  i64  f64  f32  f64  c64  c128 i8   f64  c128",
        "i16  i16  i16  i32  i64  i16  i32  i64  f64  f32  f64  c64  c128 i16  f64  c128",
        "i32  i32  i32  i32  i64  i32  i32  i64  f64  f64  f64  c128 c128 i32  f64  c128",
        "i64  i64  i64  i64  i64  i64  i64  i64  f64  f64  f64  c128 c128 i64  f64  c128",
        "u8   i16  i16  i32  i64  u8   u16  u32  u64  f32  f64  c64  c128 u8   f64  c128",
        "u16  i32  i32  i32  i64  u16  u16  u32  u64  f32  f64  c64  c128 u16  f64  c128",
        "u32  i64  i64  i64  i64  u32  u32  u32  u64  f64  f64  c128 c128 u32  f64  c128",
        "u64  f64  f64  f64  f64  u64  u64  u64  u64  f64  f64  c128 c128 u64  f64  c128",
        "f32  f32  f32  f64  f64  f32  f32  f64  f64  f32  f64  c64  c128 f32  f32  c64",
        "f64  f64  f64  f64  f64  f64  f64  f64  f64  f64  f64  c128 c128 f64  f64  c128",
        "c64  c64  c64  c128 c128 c64  c64  c128 c128 c64  c128 c64  c128 c64  c64  c64",
        "c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128"};
    std::vector<yoke::Expression> operands;
    for (const std::string& row : table) operands.emplace_back(array_of(row.substr(0, 4)));
    operands.insert(operands.end(), {1UL, 1.0F, std::complex<double>{0, 1}});
    for (std::size_t row = 0; row < table.size(); ++row) {
        std::istringstream names{table[row]};
        for (const yoke::Expression& other : operands) {
            std::string name;
            names >> name;
            CAPTURE(row, other.dtype().name(), name);
            CHECK((operands[row] * other).dtype() == yoke::DType::parse(name));
            CHECK((other + operands[row]).dtype() == yoke::DType::parse(name));
        }
    }
    CHECK(yoke::sqrt(array_of("i16")).dtype() == yoke::dtype<float>);
    CHECK(yoke::sqrt(array_of("u32")).dtype() == yoke::dtype<double>);
    CHECK(yoke::abs(array_of("c128")).dtype() == yoke::dtype<double>);
    CHECK(yoke::conj(array_of("bool")).dtype() == yoke::dtype<std::int8_t>);
    CHECK((array_of("f32") * yoke::cast<double>(1)).dtype() == yoke::dtype<double>);
}

TEST_CASE("an expression is checked as it is made", "[elementwise]") {
    CHECK((array_of("i8", {3, 1, 0}) + array_of("i8", {4, 1})).shape() == yoke::Shape{3, 4, 0});
    CHECK_FAILS(InvalidArgument, "(2, 3) and (3, 2) do not broadcast", array_of("i8", {2, 3}) + array_of("i8", {3, 2}));
    CHECK_FAILS(InvalidArgument, "128 does not fit int8", array_of("i8") + 128);
    CHECK_FAILS(InvalidArgument, "18446744073709551615 does not fit int64", array_of("i64") + UINT64_MAX);
    CHECK_FAILS(InvalidArgument, "negative power -1", yoke::pow(array_of("i32"), -1));
    CHECK_FAILS(InvalidArgument, "subtract does not take bool", array_of("bool") - true);
    CHECK_FAILS(InvalidArgument, "no arithmetic on opaque4", -array_of("opaque4"));
    CHECK_FAILS(InvalidArgument, "no arithmetic on float128", yoke::cast<long double>(array_of("f32")));
}

TEST_CASE_METHOD(FakeCuda, "NVRTC compiles statements and fills in every form", "[nvrtc][elementwise]") {
    for (const char* type : {"i8", "u16", "i64", "f32", "c64", "c128"}) {
        const yoke::Array dest{context, yoke::DType::parse(type), {300, 300}};
        const yoke::Array a{context, dest.dtype(), {300, 301}};
        const yoke::Array shifted = a.view(yoke::all, yoke::Slice{1});
        const yoke::Expression value = yoke::pow(yoke::min(dest, shifted), 3) / a.view(yoke::all, yoke::Slice{0, 1}) -
                                       yoke::sqrt(yoke::abs(shifted.permute({1, 0}))) * yoke::cast<bool>(dest);
        CHECK_NOTHROW(yoke::on(queue, dest) = value);
        CHECK_NOTHROW(yoke::fill(queue, dest, 1));
    }
    const yoke::DeviceArray<float> a{context, {9, 100}, {.padded_shape = {9, 128}}};
    const yoke::TuningProblem problem = yoke::on(queue, a).tuning_problem(a * a + 1);
    for (const yoke::Config& config : test::configurations(problem.space))
        CHECK_NOTHROW(problem.prepare(config)(queue));
    CHECK(context.compile("#include <yoke/device/complex.h>").log().empty());
}

TEST_CASE_METHOD(FakeCuda, "NVRTC compiles reductions in every form, and the functions' helpers",
                 "[nvrtc][statistics]") {
    for (const char* type : {"u8", "f16", "c128"}) {
        const yoke::Array x{context, yoke::DType::parse(type), {2048, 68}};
        const yoke::Array weights{context, x.dtype(), {3, 2048, 1}};
        const yoke::Expression size = abs(x);
        for (const yoke::Expression& value :
             {sum(x.view(yoke::all, yoke::Slice{1})), nanvar(x, 0) + argmax(x, 0), x - mean(x, 1, yoke::keepdims),
              sum(weights * x, 1),
              asinh(fftshift(x)) + yoke::round_cast<short>(floor_divide(size, 3) + nextafter(size, 1)) +
                  yoke::custom<float>("1")})
            CHECK_NOTHROW(yoke::eval(queue, value));
    }
    const yoke::Kernel kernel =
        context.compile("KERNEL void k(VIEW(float, x, 2), int i) { AT(x, i, 0) = EXTENT(x, 1); }").kernel("k");
    CHECK_NOTHROW(queue.launch(kernel, {{1}, {1}}, yoke::DeviceArray<float>{context, {2, 3}}.permute({1, 0}), 1));
    CHECK_FAILS(InvalidArgument, "must have 2 axes",
                queue.launch(kernel, {{1}, {1}}, yoke::DeviceArray<float>{context, {2}}, 1));
}
