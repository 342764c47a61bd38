// Element-wise statements and fills.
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
    trial.check("a fill of a view", [&] {
        const HostArray<std::int32_t> expected = random_values<std::int32_t>({67, 1031});
        const auto dest = trial.upload(expected);
        fill(trial.queue(), dest.view(all, Slice{3, 1030}), 77);
        for (int row = 0; row != 67; ++row) std::fill_n(&expected(row, 3), 1027, 77);
        require_equal(dest.get(trial.queue()).to_vector(), expected.to_vector());
    });
}

}  // namespace yoke::tool::selftest
