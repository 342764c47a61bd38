#include "tuning/compare.hpp"

#include "array/copy/team.hpp"
#include "base/rounding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

namespace yoke::detail {
namespace {

using Bytes = std::span<const std::byte>;

/// `Parts` is 2 for complex numbers, whose error is measured against the whole number's size.
template <typename Real, std::size_t Parts>
std::string compare_range(Bytes actual, Bytes expected, const Tolerance& tolerance, std::size_t begin,
                          std::size_t end) {
    const auto* const got = reinterpret_cast<const Real*>(actual.data());
    const auto* const wanted = reinterpret_cast<const Real*>(expected.data());
    for (std::size_t i = begin; i < end; ++i) {
        const double value = got[i];
        const double reference = wanted[i];
        if (value == reference || (tolerance.equal_nan && std::isnan(value) && std::isnan(reference))) continue;
        const double size = Parts == 1 ? std::abs(reference) : std::hypot(reference, double{wanted[i ^ 1U]});
        if (std::isfinite(size) && std::abs(value - reference) <= tolerance.absolute + tolerance.relative * size)
            continue;
        return fmt::format("element {} is {}, not {}", i / Parts, value, reference);
    }
    return {};
}

/// The first fault that `compare(begin, end)` finds among so many elements. It runs on several threads, as for a large
/// output this takes far longer than timing the candidate.
template <typename Compare>
std::string first_fault(std::size_t count, const Compare& compare) {
    constexpr std::size_t range = std::size_t{1} << 16U;
    std::vector<std::string> faults(divide_up(count, range));
    share_work(std::ssize(faults), [&](std::int64_t task) {
        const auto index = static_cast<std::size_t>(task);
        faults[index] = compare(index * range, std::min((index + 1) * range, count));
    });
    const auto first = std::ranges::find_if_not(faults, &std::string::empty);
    return first != faults.end() ? *first : std::string{};
}

template <typename Real, std::size_t Parts>
std::string compare_reals(Bytes actual, Bytes expected, const Tolerance& tolerance) {
    return first_fault(actual.size() / sizeof(Real), [&](std::size_t begin, std::size_t end) {
        return compare_range<Real, Parts>(actual, expected, tolerance, begin, end);
    });
}

std::string compare_exactly(Bytes actual, Bytes expected, DType type) {
    return first_fault(actual.size(), [&](std::size_t begin, std::size_t end) -> std::string {
        if (std::memcmp(&actual[begin], &expected[begin], end - begin) == 0) return {};
        for (std::size_t i = begin; i != end; ++i) {
            // Any byte but 0 is true.
            const bool both_true = type == dtype<bool> && actual[i] != std::byte{0} && expected[i] != std::byte{0};
            if (actual[i] != expected[i] && !both_true) return fmt::format("element {} differs", i / type.size);
        }
        return {};
    });
}

}  // namespace

std::string first_difference(const Array& actual, const Array& expected, const Tolerance& tolerance) {
    const DType type = actual.dtype();
    const Bytes got = actual.buffer().host();
    const Bytes wanted = expected.buffer().host();
    if (type == dtype<Float16>) return compare_reals<Float16, 1>(got, wanted, tolerance);
    if (type == dtype<float>) return compare_reals<float, 1>(got, wanted, tolerance);
    if (type == dtype<double>) return compare_reals<double, 1>(got, wanted, tolerance);
    if (type == DType{DType::Kind::complex, 8}) return compare_reals<float, 2>(got, wanted, tolerance);
    if (type == DType{DType::Kind::complex, 16}) return compare_reals<double, 2>(got, wanted, tolerance);
    return compare_exactly(got, wanted, type);
}

}  // namespace yoke::detail

yoke::Tolerance yoke::Tolerance::for_reordered_sums(DType dtype) noexcept {
    const std::size_t bytes = dtype.kind == DType::Kind::complex ? dtype.size / 2 : dtype.size;
    if (bytes == sizeof(double)) return {.relative = 1e-9, .absolute = 1e-10};
    if (bytes == sizeof(Float16)) return {.relative = 1e-2, .absolute = 1e-3};
    return {.relative = 1e-4, .absolute = 1e-5};
}
