// Arrays of any numeric dtype, seen by the host as complex numbers of extended precision.
#pragma once

#include "conformance/hosted_view.hpp"

#include <complex>

namespace test {

/// Wide enough for every 64-bit integer.
using Number = std::complex<long double>;

template <typename Visit>
void with_type(yoke::DType dtype, const Visit& visit) {
    const auto among = [&]<typename... T>(T... zeros) { ((dtype == yoke::dtype<T> ? visit(zeros) : void()), ...); };
    among(bool{}, std::int8_t{}, std::uint8_t{}, std::int16_t{}, std::uint16_t{}, std::int32_t{}, std::uint32_t{},
          std::int64_t{}, std::uint64_t{}, yoke::Float16{}, float{}, double{}, std::complex<float>{},
          std::complex<double>{});
}

/// Gives a view random elements: integers of any value, or reals from -1 to 1. If they are `awkward`, there are many
/// ties, and extremes, infinities and NaNs.
inline void randomise(OnDevice& device, const yoke::Array& array, bool awkward = false) {
    Random& random = device.random;
    with_type(array.dtype(), [&]<typename T>(T) {
        constexpr bool half = std::is_same_v<T, yoke::Float16>;
        using Part = decltype(std::real(std::conditional_t < std::is_integral_v<T> || half, float, T > {}));
        using Scalar = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t,
                                          std::conditional_t<std::is_integral_v<T>, T, Part>>;
        using Limits = std::numeric_limits<Scalar>;
        std::vector<Scalar> values = random.values<Scalar>(array.bytes() / (half ? sizeof(T) : sizeof(Scalar)));
        const std::vector<Scalar> odd{Limits::max(),
                                      Limits::lowest(),
                                      Limits::infinity(),
                                      static_cast<Scalar>(-Limits::infinity()),
                                      Limits::quiet_NaN(),
                                      static_cast<Scalar>(-Limits::quiet_NaN()),
                                      0,
                                      Limits::min()};
        for (Scalar& value : values) {
            if (awkward && random.one_in(3)) value = values[random.between(std::size_t{0}, values.size() - 1) % 3];
            if (awkward && random.one_in(40)) value = random.pick(odd);
            if constexpr (std::is_same_v<T, bool>) value &= 1U;
        }
        const std::vector<std::conditional_t<half, T, Scalar>> stored(values.begin(), values.end());
        array.set(device.queue, yoke::Array::borrow(stored.data(), array.dtype(), array.shape()));
    });
}

/// The elements in row-major order.
inline std::vector<Number> numbers_in(const yoke::CommandQueue& queue, const yoke::Array& array) {
    std::vector<Number> numbers;
    with_type(array.dtype(), [&]<typename T>(T) {
        for (const T value : yoke::HostArray<T>{array.get(queue)}.to_vector())
            numbers.push_back(static_cast<Number>(value));
    });
    return numbers;
}

/// Whether the buffer is as it was outside the view.
inline bool only_the_view_changed(const yoke::CommandQueue& queue, const HostedView& view) {
    with_type(view.array.dtype(), [&]<typename T>(T) {
        const std::vector<T> values = yoke::HostArray<T>{view.array.get(queue)}.to_vector();
        for (std::size_t i = 0; i != values.size(); ++i) view.expect<T>(i, values[i]);
    });
    return view.as_expected();
}

/// NaN is near only NaN.
inline bool is_near(Number got, Number expected, long double tolerance) {
    if (std::isnan(std::abs(expected))) return std::isnan(std::abs(got));
    return got == expected || (std::isfinite(std::abs(expected)) && std::abs(got - expected) <= tolerance);
}

}  // namespace test
