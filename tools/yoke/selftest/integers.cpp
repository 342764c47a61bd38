// The dialect's integer functions, and its conversions to integers.
#include "selftest/parts.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace yoke::tool::selftest {
namespace {

/// As the kernel names them. It has the real as a float, and as a double if it can.
struct Operands {
    std::uint64_t a;
    std::uint64_t b;
    float x;
    float unused;
};

struct IntegerFunction {
    std::string expression;
    std::size_t bytes;
    std::uint64_t (*expected)(const Operands&);
};

/// A row of the table. The host's version gives the type too.
template <typename Expected>
IntegerFunction row(std::string expression, Expected /*stateless*/) {
    return {std::move(expression), sizeof(Expected{}(Operands{})),
            [](const Operands& in) { return static_cast<std::uint64_t>(Expected{}(in)); }};
}

template <typename T>
T saturated(long double value) {
    using Limits = std::numeric_limits<T>;
    return std::isnan(value) ? T{} : static_cast<T>(std::clamp<long double>(value, Limits::min(), Limits::max()));
}

template <typename T>
T reversed(std::uint64_t bits) {
    std::uint64_t result = 0;
    for (std::size_t i = 0; i != 8 * sizeof(T); ++i, bits /= 2) result = 2 * result + bits % 2;
    return static_cast<T>(result);
}

template <typename Byte, typename Sum>
Sum dot_of_bytes(const Operands& in) {
    auto sum = static_cast<std::uint32_t>(in.a >> 32U);
    for (unsigned shift = 0; shift != 32; shift += 8)
        sum += static_cast<std::uint32_t>(static_cast<Byte>(in.a >> shift) * static_cast<Byte>(in.b >> shift));
    return static_cast<Sum>(sum);
}

template <typename T>
void add_rows(std::vector<IntegerFunction>& rows, const char* type, bool float64) {
    using Bits = std::make_unsigned_t<T>;
    using In = const Operands&;
    __extension__ using Wide = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
    const auto add = [&](const char* pattern, auto expected) {
        rows.push_back(row(fmt::format(fmt::runtime(pattern), type), expected));
    };
    add("popcount(({})a)", [](In in) { return static_cast<T>(std::popcount(static_cast<Bits>(in.a))); });
    add("clz(({})a)", [](In in) { return static_cast<T>(std::countl_zero(static_cast<Bits>(in.a))); });
    add("mul_hi(({0})a, ({0})b)", [](In in) {
        return static_cast<T>(Wide{static_cast<T>(in.a)} * Wide{static_cast<T>(in.b)} >> (8 * sizeof(T)));
    });
    add("clamp(({0})a, ({0})3, ({0})100)", [](In in) { return +std::clamp<T>(static_cast<T>(in.a), 3, 100); });
    add("bit_reverse(({})a)", [](In in) { return reversed<T>(in.a); });
    add("rotate_left(({})a, b)",
        [](In in) { return static_cast<T>(std::rotl(static_cast<Bits>(in.a), static_cast<int>(in.b % 64))); });
    add("rotate_right(({})a, b)",
        [](In in) { return static_cast<T>(std::rotr(static_cast<Bits>(in.a), static_cast<int>(in.b % 64))); });
    add("saturate_cast({}, a)", [](In in) { return saturated<T>(in.a); });
    add("saturate_cast({}, (long)a)", [](In in) { return saturated<T>(static_cast<std::int64_t>(in.a)); });
    add("saturate_cast({}, (short)a)", [](In in) { return saturated<T>(static_cast<std::int16_t>(in.a)); });
    add("saturate_cast({}, x)", [](In in) { return saturated<T>(in.x); });
    add("round_cast({}, x)", [](In in) { return saturated<T>(std::rint(in.x)); });
    if (!float64) return;
    add("saturate_cast({}, x - 0.5)", [](In in) { return saturated<T>(in.x - 0.5); });
    add("round_cast({}, x - 0.5)", [](In in) { return saturated<T>(std::rint(in.x - 0.5)); });
}

std::vector<IntegerFunction> integer_functions(bool float64) {
    std::vector rows{row("dot4(make_char4(BYTES(a)), make_char4(BYTES(b)), (int)(a >> 32))",
                         [](const Operands& in) { return dot_of_bytes<std::int8_t, int>(in); }),
                     row("dot4(make_uchar4(BYTES(a)), make_uchar4(BYTES(b)), (uint)(a >> 32))",
                         [](const Operands& in) { return dot_of_bytes<std::uint8_t, unsigned>(in); })};
    add_rows<std::int8_t>(rows, "int8_t", float64);
    add_rows<std::uint8_t>(rows, "uchar", float64);
    add_rows<std::int16_t>(rows, "short", float64);
    add_rows<std::uint16_t>(rows, "ushort", float64);
    add_rows<std::int32_t>(rows, "int", float64);
    add_rows<std::uint32_t>(rows, "uint", float64);
    add_rows<std::int64_t>(rows, "int64_t", float64);
    add_rows<std::uint64_t>(rows, "unsigned long long", float64);
    return rows;
}

/// Of every magnitude, and with reals on both sides of each type's ends.
std::vector<Operands> operands() {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    std::vector reals{0.0F, 0.5F, 1.5F, 2.5F, infinity, std::numeric_limits<float>::quiet_NaN()};
    for (const float end : {0x1p7F, 0x1p8F, 0x1p15F, 0x1p16F, 0x1p31F, 0x1p32F, 0x1p63F, 0x1p64F})
        reals.insert(reals.end(), {end - 1, end - 0.5F, std::nextafter(end, 0.0F), end, end + 0.5F, end + 1});
    const HostArray<std::int64_t> bits = random_values<std::int64_t>({301, 2});
    const HostArray<float> noise = random_values<float>({301});
    std::vector<Operands> all;
    for (std::size_t i = 0; i != 301; ++i) {
        const float x = i / 2 < reals.size() ? reals[i / 2] : std::ldexp(noise(i), static_cast<int>(i % 40));
        all.push_back({static_cast<std::uint64_t>(bits(i, 0) >> (i % 3 == 0 ? 0 : i % 64)),
                       static_cast<std::uint64_t>(bits(i, 1)), i % 2 == 0 ? x : -x, 0});
    }
    return all;
}

void check_table(const Trial& trial, CompileOptions options) {
    std::string source = R"(
#include <yoke/device/assert.h>
#include <yoke/device/bits.h>
#include <yoke/device/math.h>
#define BYTES(word) word, word >> 8, word >> 16, word >> 24
#define NOTE(e, bytes) static_assert(sizeof(e) == bytes, #e " has another type"); *out++ = e;
KERNEL void integer_functions(GLOBAL const ulong* operands, GLOBAL ulong* out, int count) {
    operands += 3 * get_global_id(0);
    const ulong a = operands[0], b = operands[1];
    const float x = as_float((uint)operands[2]);
    out += count * get_global_id(0);
)";
    const std::vector<IntegerFunction> functions = integer_functions(trial.device().capabilities.float64);
    for (const IntegerFunction& function : functions)
        source += fmt::format("NOTE({}, {})\n", function.expression, function.bytes);
    options.sub_groups = false;
    std::vector<Operands> in = operands();
    const auto out = trial.poisoned<std::uint64_t>({in.size(), functions.size()});
    const HostArray<std::uint64_t> words{Array::borrow(in.data(), dtype<std::uint64_t>, {in.size(), 3})};
    trial.queue().launch(trial.context().compile(source + "}", options).kernel("integer_functions"), {{in.size()}, {1}},
                         trial.upload(words), out, static_cast<int>(functions.size()));
    const HostArray<std::uint64_t> got = out.get(trial.queue());

    std::string wrong;
    for (std::size_t column = 0; column != functions.size(); ++column) {
        for (std::size_t i = 0; i != in.size(); ++i) {
            const std::uint64_t expected = functions[column].expected(in[i]);
            if (got(i, column) == expected) continue;
            wrong += fmt::format("\n{} is {:#x} and not {:#x}, where a is {:#x}, b is {:#x} and x is {}",
                                 functions[column].expression, got(i, column), expected, in[i].a, in[i].b, in[i].x);
            break;
        }
    }
    require(wrong.empty(), "{}", wrong);
}

}  // namespace

void check_integers(Trial& trial) {
    trial.check_with_and_without_instructions("integer functions",
                                              [&](const CompileOptions& options) { check_table(trial, options); });
}

}  // namespace yoke::tool::selftest
