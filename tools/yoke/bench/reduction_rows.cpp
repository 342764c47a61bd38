// The rows for the built-in reductions and percentiles, with their default configurations.
#include "bench/rows.hpp"
#include "data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <complex>
#include <numeric>

namespace yoke::tool {
namespace {

using Complex = std::complex<float>;

/// A random matrix on the host and on the device.
template <typename T>
struct Matrix {
    Matrix(Bench& bench, int row_count, int col_count)
        : rows{static_cast<std::size_t>(bench.scaled_side(row_count))},
          cols{static_cast<std::size_t>(bench.scaled_side(col_count))},
          host{random_array(dtype<T>, {rows, cols})},
          device{DeviceArray<T>::copy_of(bench.queue(), host)} {}

    [[nodiscard]] std::span<const T> row(std::size_t index) const { return {host.data() + index * cols, cols}; }
    [[nodiscard]] std::string name(std::string_view what = {}) const {
        return fmt::format("{} {} x {}{}", dtype<T>.name(), rows, cols, what);
    }

    std::size_t rows;
    std::size_t cols;
    HostArray<T> host;
    DeviceArray<T> device;
};

/// Runs the work once into a poisoned `dest`, and returns what it wrote.
template <typename T>
std::vector<T> result_of(Bench& bench, const Work& work, const DeviceArray<T>& dest) {
    poison(bench.queue(), dest);
    work.enqueue();
    return dest.get(bench.queue()).to_vector();
}

/// A sum of random terms grows as the root of their number, and so does its rounding error.
bool is_near(std::complex<double> got, std::complex<double> expected, std::size_t terms) {
    return std::abs(got - expected) <= 2e-5 * std::sqrt(static_cast<double>(terms)) + 1e-5 * std::abs(expected);
}

[[gnu::noinline]] void plain_row_sums(const Matrix<float>& matrix, float* sums) {
    for (std::size_t r = 0; r != matrix.rows; ++r)
        sums[r] = std::accumulate(matrix.row(r).begin(), matrix.row(r).end(), 0.0F);
}

template <typename T, typename Total = T>
Measurements row_sum(Bench& bench, int rows, int cols, std::optional<double> target = {}) {
    const Matrix<T> src{bench, rows, cols};
    const DeviceArray<Total> dest{bench.context(), {src.rows}};
    const Reduction sum = Reduction::sum().in(dtype<Total>);
    const Work work = bench.on_yoke([&] { reduce_rows(bench.queue(), src.device, dest, sum); });
    const std::vector<Total> got = result_of(bench, work, dest);
    bool right = true;
    for (std::size_t r = 0; r != src.rows; ++r) {
        right &= is_near(got[r], std::accumulate(src.row(r).begin(), src.row(r).end(), 0.0), src.cols);
    }
    require_right(right, "the row sums of " + src.name());

    const std::size_t bytes = src.device.bytes() + dest.bytes();
    Measurements results{bench.compare_with_copy(src.name(), bytes, work)};
    if (!target) return results;
    results.front().target = bench.target(*target);
    if constexpr (std::is_same_v<Total, float>) {
        std::vector<float> sums(src.rows);
        bench.add_beside_plain_loop(results, bytes, work, [&] { plain_row_sums(src, sums.data()); });
    }
    return results;
}

Measurement interior_sum(Bench& bench, int rows, int cols) {
    const Matrix<float> src{bench, rows, cols};
    const Array interior = src.device.view(Slice{1, -1}, Slice{1, -1});
    const DeviceArray<float> dest{bench.context(), {}};
    const Work work = bench.on_yoke([&] { reduce(bench.queue(), interior, dest, Reduction::sum()); });
    double expected = 0;
    for (std::size_t r = 1; r + 1 < src.rows; ++r)
        expected = std::accumulate(src.row(r).begin() + 1, src.row(r).end() - 1, expected);
    require_right(is_near(result_of(bench, work, dest).front(), expected, src.rows * src.cols), "a sum");
    return bench.compare_with_copy(src.name(", all the interior"), interior.bytes(), work);
}

template <typename Total>
Measurement weighted_sum(Bench& bench, int rows, int cols) {
    constexpr bool magnitudes = std::is_same_v<Total, float>;
    const Matrix<Complex> src{bench, rows, cols};
    const HostArray<float> weights{random_array(dtype<float>, {src.rows})};
    const auto on_device = DeviceArray<float>::copy_of(bench.queue(), weights);
    const DeviceArray<Total> dest{bench.context(), {src.cols}};
    const Work work = bench.on_yoke([&] {
        masked_sum(bench.queue(), src.device, on_device, dest, magnitudes ? Summand::magnitude : Summand::value);
    });
    std::vector<std::complex<double>> expected(src.cols);
    for (std::size_t r = 0; r != src.rows; ++r) {
        const double weight = weights.data()[r];
        for (std::size_t c = 0; c != src.cols; ++c) {
            const std::complex<double> x = src.row(r)[c];
            expected[c] += weight * (magnitudes ? std::sqrt(x.real() * x.real() + x.imag() * x.imag()) : x);
        }
    }
    const auto near = [&](Total got, std::complex<double> sum) { return is_near(got, sum, src.rows); };
    require_right(std::ranges::equal(result_of(bench, work, dest), expected, near), "the masked sum of " + src.name());
    return bench.compare_with_copy(src.name(magnitudes ? ", magnitudes" : ""),
                                   src.device.bytes() + on_device.bytes() + dest.bytes(), work);
}

template <typename T>
Measurement summary(Bench& bench, int rows, int cols) {
    const Matrix<T> src{bench, rows, cols};
    const DeviceArray<T> dest{bench.context(), {5, src.rows}};
    const Work work = bench.on_yoke([&] { percentile5(bench.queue(), src.device, dest); });
    const std::vector<T> got = result_of(bench, work, dest);
    const std::size_t last = src.cols - 1;
    const std::array<std::size_t, 5> ranks{0, last, last / 4, 3 * last / 4, last / 2};
    bool right = true;
    // Counting what lies below a result is much quicker than sorting.
    for (std::size_t r = 0; r != src.rows; ++r) {
        for (std::size_t which = 0; which != ranks.size(); ++which) {
            const T result = got[which * src.rows + r];
            std::uint32_t below = 0;
            std::uint32_t up_to = 0;
            for (const T value : src.row(r)) {
                below += value < result ? 1 : 0;
                up_to += value <= result ? 1 : 0;
            }
            right &= below <= ranks[which] && ranks[which] < up_to;
        }
    }
    require_right(right, "the percentiles of " + src.name());
    return bench.compare_with_copy(src.name(), src.device.bytes() + dest.bytes(), work);
}

}  // namespace

Measurements rows::row_sum_square(Bench& bench) {
    return row_sum<float>(bench, 16384, 16384, 1.0);
}

Measurements rows::row_sum_short(Bench& bench) {
    return row_sum<float>(bench, 4194304, 64, 0.95);
}

Measurements rows::row_sum_long(Bench& bench) {
    return row_sum<float>(bench, 16, 16777216, 1.0);
}

Measurements rows::masked_sum(Bench& bench) {
    Measurement result = weighted_sum<Complex>(bench, 10240, 8320);
    result.target = bench.target(1.0);
    return {result};
}

Measurements rows::sum_shapes(Bench& bench) {
    return {row_sum<float>(bench, 8191, 8193).front(),
            row_sum<float>(bench, 1 << 20, 63).front(),
            row_sum<float>(bench, 1 << 24, 3).front(),
            row_sum<double>(bench, 3, 11000001).front(),
            row_sum<std::uint8_t, std::int32_t>(bench, 16383, 16385).front(),
            interior_sum(bench, 8194, 8194),
            weighted_sum<float>(bench, 5120, 8320),
            weighted_sum<Complex>(bench, 5003, 8191),
            weighted_sum<Complex>(bench, 1 << 23, 3),
            weighted_sum<Complex>(bench, 3, 1 << 23)};
}

Measurements rows::percentile5(Bench& bench) {
    Measurement result = summary<float>(bench, 16384, 4096);
    result.target = bench.target(0.35);
    return {result};
}

Measurements rows::percentile5_shapes(Bench& bench) {
    return {summary<float>(bench, 1 << 21, 13),       summary<float>(bench, 1 << 17, 256),
            summary<float>(bench, 50000, 700),        summary<float>(bench, 8191, 4097),
            summary<float>(bench, 2048, 30000),       summary<float>(bench, 600, 100000),
            summary<float>(bench, 3, 1 << 24),        summary<double>(bench, 8192, 4096),
            summary<std::int16_t>(bench, 16384, 4096)};
}

}  // namespace yoke::tool
