// Statements and fills.
#include "selftest/parts.hpp"

#include <complex>

namespace yoke::tool::selftest {
namespace {

/// `formula` is written once, for the host's elements and for the device's arrays. Its second operand is transposed if
/// that is asked for, and its third is one row.
template <typename T, typename Formula>
void check_formula(Trial& trial, const std::string& text, bool transposed, const Formula& formula) {
    trial.check(fmt::format("{} in {}{}", text, dtype<T>.name(), transposed ? ", transposed" : ""), [&] {
        const int side = transposed ? 132 : 131;
        const HostArray<T> a = random_values<T>({side, side});
        const HostArray<T> b = random_values<T>({side, side});
        const HostArray<T> c = random_values<T>({side});
        const Shape axes = transposed ? Shape{1, 0} : Shape{0, 1};
        const auto dest = trial.poisoned<T>(a.shape());
        on(trial.queue(), dest) = formula(trial.upload(a), trial.upload(b).permute(axes), trial.upload(c));
        const HostArray<T> got = dest.get(trial.queue());
        const HostArray<T> viewed = b.permute(axes);
        for (int i = 0; i != side * side; ++i) {
            const int row = i / side;
            const int col = i % side;
            const auto expected = static_cast<T>(formula(a(row, col), viewed(row, col), c(col)));
            // A compiler may fuse a product and a sum.
            const double slack = std::is_integral_v<T> ? 0 : 1e-5;
            require(std::abs(got(row, col) - expected) <= slack, "element ({}, {}) is wrong", row, col);
        }
    });
}

/// Functions, a roll and two conversions.
void check_quantising(const Trial& trial) {
    constexpr int count = 10007;
    const HostArray<Float16> x = random_values<Float16>({count});
    const auto dest = trial.poisoned<std::int8_t>({count});
    const Expression rolled = roll(trial.upload(x), 5, 0);
    on(trial.queue(), dest) = round_cast<std::int8_t>(200 * where(rolled > 0, exp(-rolled), sin(rolled)));
    const HostArray<std::int8_t> got = dest.get(trial.queue());
    for (int i = 0; i != count; ++i) {
        const double value = x(i - 5);
        const double exact = std::clamp(200 * (value > 0 ? std::exp(-value) : std::sin(value)), -128.0, 127.0);
        require(std::abs(got(i) - exact) <= 0.501, "element {} is wrong", i);
    }
}

/// VIEW, AT and EXTENT.
void check_view_arguments(const Trial& trial) {
    const Program program = trial.context().compile(
        R"(KERNEL void flip(VIEW(int, dest, 2), VIEW(const int, src, 2)) {
               const long row = get_global_id(0);
               for (long col = 0; col < EXTENT(dest, 1); ++col) AT(dest, row, col) = AT(src, col, row);
           })",
        {.name = "selftest-views"});
    const HostArray<int> src = random_values<int>({9, 20});
    const auto dest = trial.poisoned<int>({10, 9});
    trial.queue().launch(program.kernel("flip"), {{10}, {1}}, dest, trial.upload(src).view(all, Slice{.step = -2}));
    require_equal(dest.get(trial.queue()).to_vector(), src.view(all, Slice{.step = -2}).permute({1, 0}).to_vector());
}

}  // namespace

void check_statements(Trial& trial) {
    const auto fused = [](const auto& a, const auto& b, const auto& c) { return a * b + c; };
    for (const bool transposed : {false, true}) {
        check_formula<std::uint8_t>(trial, "a * b + c", transposed, fused);
        check_formula<std::int16_t>(trial, "a * b + c", transposed, fused);
        check_formula<float>(trial, "a * b + c", transposed, fused);
        check_formula<std::complex<float>>(trial, "a * b + c", transposed, fused);
    }
    check_formula<double>(trial, "(a - b) / 4 - c", false,
                          [](const auto& a, const auto& b, const auto& c) { return (a - b) / 4 - c; });
    trial.check("functions of rolled float16, quantised", [&] { check_quantising(trial); });
    trial.check("views as arguments", [&] { check_view_arguments(trial); });
    trial.check("a fill of a view", [&] {
        const HostArray<std::int32_t> expected = random_values<std::int32_t>({67, 1031});
        const auto dest = trial.upload(expected);
        fill(trial.queue(), dest.view(all, Slice{3, 1030}), 77);
        for (int row = 0; row != 67; ++row) std::fill_n(&expected(row, 3), 1027, 77);
        require_equal(dest.get(trial.queue()).to_vector(), expected.to_vector());
    });
}

}  // namespace yoke::tool::selftest
