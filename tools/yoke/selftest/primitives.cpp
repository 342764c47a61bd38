// Scans, sorts, selections, histograms, indexing and random numbers. Each size picks another kernel.
#include "selftest/parts.hpp"

#include <numeric>

namespace yoke::tool::selftest {
namespace {

template <typename T>
std::vector<T> fetched(const Trial& trial, const DeviceArray<T>& array) {
    return array.get(trial.queue()).to_vector();
}

/// Sums of integers are exact in any order.
void check_scan(const Trial& trial, int rows, int cols, int axis) {
    const HostArray<std::uint32_t> x = random_values<std::uint32_t>({rows, cols});
    const auto dest = trial.poisoned<std::uint32_t>(x.shape());
    scan(trial.queue(), trial.upload(x), dest, Reduction::sum(), {.axis = axis});
    for (int row = 1 - axis; row != rows; ++row) {
        for (int col = axis; col != cols; ++col) x(row, col) += x(row - 1 + axis, col - axis);
    }
    require_equal(fetched(trial, dest), x.to_vector());
}

void check_compress(const Trial& trial) {
    const HostArray<float> x = random_values<float>({100'003});
    std::vector<float> expected = x.to_vector();
    std::erase_if(expected, [](float value) { return value <= 0; });
    const auto dest = trial.poisoned<float>({expected.size()});
    const auto count = trial.poisoned<std::int64_t>({});
    const auto on_device = trial.upload(x);
    compress(trial.queue(), on_device > 0, on_device, dest, count);
    require_equal(fetched(trial, dest), expected);
    require_equal(fetched(trial, count), {std::ssize(expected)});
}

/// The indices that sort a row from the greatest down.
std::vector<int> falling_order(const HostArray<float>& x) {
    std::vector<int> order(static_cast<std::size_t>(x.size()));
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, x);
    return order;
}

void check_sorts(const Trial& trial, int count) {
    const HostArray<float> x = random_values<float>({count});
    const auto sorted = trial.poisoned<float>(x.shape());
    const auto indices = trial.poisoned<int>(x.shape());
    sort(trial.queue(), trial.upload(x), sorted);
    argsort(trial.queue(), trial.upload(x), indices, {.descending = true});
    std::vector<float> expected = x.to_vector();
    std::ranges::sort(expected);
    require_equal(fetched(trial, sorted), expected);
    require_equal(fetched(trial, indices), falling_order(x));
}

void check_selections(const Trial& trial) {
    const HostArray<float> x = random_values<float>({40'001});
    const auto top = trial.poisoned<float>({10});
    const auto indices = trial.poisoned<int>({10});
    top_k(trial.queue(), trial.upload(x), top, indices);
    const std::vector<int> order = falling_order(x);
    require_equal(fetched(trial, indices), {order.begin(), order.begin() + 10});
    require_equal(fetched(trial, eval<float>(trial.queue(), yoke::median(trial.upload(x)))), {x(order[20'000])});
}

void check_counting(const Trial& trial) {
    const HostArray<std::uint8_t> x = random_values<std::uint8_t>({100'003});
    std::vector<std::int64_t> expected(256);
    for (const std::uint8_t value : x.to_vector()) ++expected[value];
    const auto on_device = trial.upload(x);
    const auto counts = trial.poisoned<std::int64_t>({256});
    histogram(trial.queue(), cast<float>(on_device), counts, {.low = 0, .high = 256});
    require_equal(fetched(trial, counts), expected);
    counts.zero(trial.queue());
    scatter_add(trial.queue(), counts, on_device, 1);
    require_equal(fetched(trial, counts), expected);
    require_equal(fetched(trial, eval<std::int64_t>(trial.queue(), take(counts, on_device.view(Slice{0, 2})))),
                  {expected[x(0)], expected[x(1)]});
}

void check_draws(const Trial& trial) {
    const RandomStream stream{trial.context(), 7};
    const auto words = trial.poisoned<std::uint64_t>({2});
    stream.bits(trial.queue(), words);
    const auto as_double = [](std::uint64_t word) { return static_cast<double>(word >> 11U) * 0x1p-53; };
    const std::vector<std::uint64_t> got = fetched(trial, words);
    // From NumPy.
    require_equal<double>({as_double(got[0]), as_double(got[1])}, {0.8720734548204873, 0.29536538151378355});

    const auto numbers = trial.poisoned<float>({100'003});
    stream.normal(trial.queue(), numbers);
    const std::vector<float> normal = fetched(trial, numbers);
    const double variance = std::inner_product(normal.begin(), normal.end(), normal.begin(), 0.0) / 100'003;
    require(std::abs(variance - 1) < 0.03, "normal numbers have a variance of {}", variance);
}

}  // namespace

void check_primitives(Trial& trial) {
    trial.check("a scan of short rows", [&] { check_scan(trial, 301, 100, 1); });
    trial.check("a scan of long rows", [&] { check_scan(trial, 2, 100'004, 1); });
    trial.check("a scan of columns", [&] { check_scan(trial, 3001, 100, 0); });
    trial.check("compress", [&] { check_compress(trial); });
    for (const int count : {200, 30'011})
        trial.check(fmt::format("sorts of {}", count), [&] { check_sorts(trial, count); });
    trial.check("top_k and median", [&] { check_selections(trial); });
    trial.check("histogram, scatter_add and take", [&] { check_counting(trial); });
    trial.check("random numbers", [&] { check_draws(trial); });
}

}  // namespace yoke::tool::selftest
