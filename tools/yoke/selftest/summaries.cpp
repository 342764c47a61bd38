// What sums up rows: reductions and percentiles.
#include "selftest/parts.hpp"

#include <complex>
#include <numeric>

namespace yoke::tool::selftest {
namespace {

template <typename T>
std::string describe(const char* what, const Shape& shape) {
    return fmt::format("{} of {} {}", what, dtype<T>.name(), shape.to_string());
}

/// Integers wrap round. The error of reals may grow with the count of terms, each of which is about 1.
template <typename T>
bool is_sum_of(T got, const std::vector<T>& terms) {
    if constexpr (std::is_integral_v<T>) {
        std::uint64_t sum = 0;
        for (const T term : terms) sum += static_cast<std::uint64_t>(term);
        return got == static_cast<T>(sum);
    } else {
        std::complex<double> sum;
        for (const T term : terms) sum += term;
        return std::abs(std::complex<double>{got} - sum) <= 1e-6 * static_cast<double>(terms.size());
    }
}

template <typename T>
void check_sums(Trial& trial, const Shape& shape, const Shape& axes) {
    trial.check(describe<T>(axes[0] == 0 ? "row sums" : "column sums", shape), [&] {
        const HostArray<T> values = random_values<T>(shape);
        const HostArray<T> rows = values.permute(axes);
        const auto sums = trial.poisoned<T>({rows.shape()[0]});
        reduce_rows(trial.queue(), trial.upload(values).permute(axes), sums, Reduction::sum());
        const HostArray<T> got = sums.get(trial.queue());
        for (std::int64_t row = 0; row != got.size(); ++row)
            require(is_sum_of(got(row), rows.view(row).to_vector()), "sum {} is wrong", row);
    });
}

template <typename T>
void check_sums_both_ways(Trial& trial) {
    check_sums<T>(trial, {5, 100003}, {0, 1});
    check_sums<T>(trial, {1001, 512}, {1, 0});
}

void check_masked_sum(const Trial& trial) {
    using Complex = std::complex<float>;
    const HostArray<Complex> values = random_values<Complex>({1031, 67});
    const HostArray<float> weights = random_values<float>({1031});
    const auto sums = trial.poisoned<Complex>({67});
    masked_sum(trial.queue(), trial.upload(values), trial.upload(weights), sums);
    const HostArray<Complex> got = sums.get(trial.queue());
    for (int col = 0; col != 67; ++col) {
        std::vector<Complex> terms = values.view(all, col).to_vector();
        for (std::size_t row = 0; row != terms.size(); ++row) terms[row] *= weights(row);
        require(is_sum_of(got(col), terms), "sum {} is wrong", col);
    }
}

/// Variances and places, and the kernel that goes over its elements again.
void check_statistics(Trial& trial, const Shape& shape, int axis) {
    trial.check(describe<float>(axis == 0 ? "statistics of the columns" : "statistics of the rows", shape), [&] {
        const Shape runs_last = axis == 0 ? Shape{1, 0} : Shape{0, 1};
        const HostArray<float> values = random_values<float>(shape);
        const DeviceArray<float> x = trial.upload(values);
        const Expression standardised = (x - mean(x, axis, keepdims)) / stddev(x, axis, keepdims);
        const HostArray<float> scores = eval<float>(trial.queue(), standardised).get(trial.queue()).permute(runs_last);
        const HostArray<std::int64_t> peaks = eval<std::int64_t>(trial.queue(), argmax(x, axis)).get(trial.queue());
        for (std::int64_t i = 0; i != peaks.size(); ++i) {
            const std::vector<float> run = values.permute(runs_last).view(i).to_vector();
            const auto count = static_cast<double>(run.size());
            const double centre = std::accumulate(run.begin(), run.end(), 0.0) / count;
            const double spread =
                std::sqrt(std::inner_product(run.begin(), run.end(), run.begin(), 0.0) / count - centre * centre);
            require(peaks(i) == std::ranges::max_element(run) - run.begin(), "place {} is wrong", i);
            for (std::size_t k = 0; k != run.size(); ++k)
                require(std::abs(scores(i, k) - (run[k] - centre) / spread) < 1e-5, "element {} of run {} is wrong", k,
                        i);
        }
    });
}

void check_beams(const Trial& trial) {
    using Complex = std::complex<float>;
    const HostArray<Complex> weights = random_values<Complex>({3, 19, 1});
    const HostArray<Complex> samples = random_values<Complex>({19, 1002});
    const auto beams =
        eval<Complex>(trial.queue(), sum(trial.upload(weights) * trial.upload(samples), 1)).get(trial.queue());
    for (int i = 0; i != beams.size(); ++i) {
        std::vector<Complex> terms = samples.view(all, i % 1002).to_vector();
        for (std::size_t k = 0; k != terms.size(); ++k) terms[k] *= weights(i / 1002, k, 0);
        require(is_sum_of(beams.data()[i], terms), "sum {} is wrong", i);
    }
}

/// The first row has only a few different values, which takes the selection down its slower path.
template <typename T>
void check_percentile5(Trial& trial, const Shape& shape) {
    trial.check(describe<T>("percentile5", shape), [&] {
        const HostArray<T> values = random_values<T>(shape);
        for (std::int64_t col = 0; col != shape[1]; ++col) values(0, col) = values(0, col % 3);
        const auto results = trial.poisoned<T>({5, shape[0]});
        percentile5(trial.queue(), trial.upload(values), results);
        std::vector<T> expected;
        for (std::int64_t row = 0; row != shape[0]; ++row) {
            std::vector<T> sorted = values.view(row).to_vector();
            std::ranges::sort(sorted);
            const std::size_t last = sorted.size() - 1;
            expected.insert(expected.end(),
                            {sorted[0], sorted[last], sorted[last / 4], sorted[3 * last / 4], sorted[last / 2]});
        }
        require_equal(results.get(trial.queue()).permute({1, 0}).to_vector(), expected);
    });
}

}  // namespace

void check_reductions(Trial& trial) {
    for (const Shape& shape : {Shape{3001, 5}, {37, 64}, {9, 1001}}) check_sums<float>(trial, shape, {0, 1});
    check_sums_both_ways<std::uint8_t>(trial);
    check_sums_both_ways<std::int16_t>(trial);
    check_sums_both_ways<float>(trial);
    check_sums_both_ways<std::int64_t>(trial);
    check_sums_both_ways<std::complex<double>>(trial);
    trial.check("the maximum of a whole array", [&] {
        const HostArray<float> values = random_values<float>({7, 301, 53});
        require(reduce(trial.queue(), trial.upload(values), Reduction::max()) == std::ranges::max(values.to_vector()),
                "it is wrong");
    });
    check_statistics(trial, {7, 4096}, 1);
    check_statistics(trial, {40, 600}, 0);
    check_statistics(trial, {5000, 132}, 0);
    trial.check("a matrix times several vectors", [&] { check_beams(trial); });
    trial.check("masked_sum", [&] { check_masked_sum(trial); });
}

void check_percentiles(Trial& trial) {
    // Sorted, selected in registers, selected in memory, and spread over work-groups.
    for (const int cols : {13, 31, 61, 250, 1001, 3501, 20011, 70001}) check_percentile5<float>(trial, {3, cols});
    for (const int cols : {31, 3501, 70001}) {
        check_percentile5<std::uint8_t>(trial, {3, cols});
        check_percentile5<std::int64_t>(trial, {3, cols});
    }
    check_percentile5<double>(trial, {3, 1001});
}

}  // namespace yoke::tool::selftest
