#include "bench/primitives.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <random>

namespace yoke::tool::primitives {
namespace {

std::string name_of(const Floats& x) {
    return "float32 " + x.host.shape().to_string();
}

std::size_t width_of(const Array& array) {
    return static_cast<std::size_t>(array.shape()[array.rank() - 1]);
}

template <typename T>
std::span<T> elements(const HostArray<T>& array) {
    return {array.data(), static_cast<std::size_t>(array.size())};
}

template <typename T>
std::span<T> row_of(const HostArray<T>& array, std::size_t row) {
    return elements(array).subspan(row * width_of(array), width_of(array));
}

std::size_t rows_in(const Floats& x) {
    return elements(x.host).size() / width_of(x.host);
}

/// Runs the job into a poisoned `dest`, and returns what it wrote.
template <typename T>
HostArray<T> result_of(Bench& bench, const Job& job, const DeviceArray<T>& dest) {
    poison(bench.queue(), dest);
    job.enqueue();
    return dest.get(bench.queue());
}

/// The same for any order of the values.
std::uint64_t fingerprint(std::span<const float> values) {
    return std::accumulate(values.begin(), values.end(), std::uint64_t{0}, [](std::uint64_t sum, float value) {
        const std::uint64_t spread = std::bit_cast<std::uint32_t>(value) * 0x9e3779b97f4a7c15U;
        return sum + (spread ^ spread >> 29U) * spread;
    });
}

/// Whether `value` has this rank. Counting is much quicker than sorting.
bool has_rank(std::span<const float> values, float value, std::ptrdiff_t rank) {
    return std::ranges::count_if(values, [=](float other) { return other < value; }) <= rank &&
           std::ranges::count_if(values, [=](float other) { return other <= value; }) > rank;
}

}  // namespace

Job scan(Bench& bench, const Floats& x, int axis) {
    const DeviceArray<float> dest{bench.context(), x.host.shape()};
    const bool down = axis == 0 && x.host.rank() == 2;
    const std::size_t width = width_of(x.host);
    Job job{fmt::format("axis {} of {}", axis, name_of(x)), 2 * dest.bytes(),
            [=, &bench, &x] { yoke::scan(bench.queue(), x.device, dest, Reduction::sum(), {.axis = axis}); },
            [=, &x, sums = HostArray<float>{x.host.shape()}] {
                for (std::size_t row = 0; row != rows_in(x); ++row) {
                    const std::span<float> values = row_of(x.host, row);
                    if (down && row != 0) {
                        std::ranges::transform(values, row_of(sums, row - 1), row_of(sums, row).begin(), std::plus{});
                    } else {
                        std::inclusive_scan(values.begin(), values.end(), row_of(sums, row).begin());
                    }
                }
            }};
    const HostArray<float> got = result_of(bench, job, dest);
    std::vector<double> sums(down ? width : 1);
    std::vector<double> sizes(sums.size());
    bool right = true;
    for (std::size_t row = 0; row != rows_in(x); ++row) {
        if (!down) sums[0] = sizes[0] = 0;
        for (std::size_t col = 0, at = row * width; col != width; ++col, ++at) {
            const std::size_t line = down ? col : 0;
            sums[line] += x.host.data()[at];
            sizes[line] += std::abs(x.host.data()[at]);
            right &= std::abs(got.data()[at] - sums[line]) <= 1e-5 * sizes[line];
        }
    }
    require_right(right, "a scan");
    return job;
}

Job compress(Bench& bench, const Floats& x) {
    const DeviceArray<float> dest{bench.context(), {x.host.size()}};
    const DeviceArray<std::int64_t> count{bench.context(), {}};
    const auto positive = [](float value) { return value > 0; };
    const HostArray<float> expected{dest.shape()};
    const auto kept = static_cast<std::size_t>(std::ranges::count_if(elements(x.host), positive));
    Job job{"the positive of " + name_of(x), dest.bytes() + kept * sizeof(float),
            [=, &bench, &x] { yoke::compress(bench.queue(), x.device > 0, x.device, dest, count); },
            [=, &x] { std::ranges::copy_if(elements(x.host), expected.data(), positive); }};
    job.standard();
    const HostArray<float> got = result_of(bench, job, dest);
    require_right(
        std::cmp_equal(count.get(bench.queue())(), kept) && std::equal(got.data(), got.data() + kept, expected.data()),
        "compress");
    return job;
}

Job histogram(Bench& bench, const Floats& x) {
    const DeviceArray<std::int64_t> dest{bench.context(), {256}};
    const HostArray<std::int64_t> expected{dest.shape()};
    Job job{"256 bins of " + name_of(x), x.device.bytes(),
            [=, &bench, &x] { yoke::histogram(bench.queue(), x.device, dest, {.low = -4, .high = 4}); },
            [=, &x] {
                std::ranges::fill(elements(expected), 0);
                for (const float value : elements(x.host)) {
                    // Scaling by a power of two is exact.
                    if (std::abs(value) <= 4)
                        ++expected.data()[std::min(static_cast<int>(std::floor(value * 32)) + 128, 255)];
                }
            }};
    job.standard();
    require_right(result_of(bench, job, dest).to_vector() == expected.to_vector(), "a histogram");
    return job;
}

Job sort(Bench& bench, const Floats& x) {
    const DeviceArray<float> dest{bench.context(), x.host.shape()};
    Job job{name_of(x), 2 * dest.bytes(), [=, &bench, &x] { yoke::sort(bench.queue(), x.device, dest); },
            [&x, sorted = HostArray<float>{dest.shape()}] {
                std::ranges::copy(elements(x.host), sorted.data());
                for (std::size_t row = 0; row != rows_in(x); ++row) std::ranges::sort(row_of(sorted, row));
            }};
    const HostArray<float> got = result_of(bench, job, dest);
    for (std::size_t row = 0; row != rows_in(x); ++row)
        require_right(std::ranges::is_sorted(row_of(got, row)) &&
                          fingerprint(row_of(got, row)) == fingerprint(row_of(x.host, row)),
                      "a sort");
    return job;
}

Job argsort(Bench& bench, const Floats& x) {
    const DeviceArray<std::uint32_t> dest{bench.context(), x.host.shape()};
    Job job{name_of(x), 2 * dest.bytes(),
            [=, &bench, &x] { yoke::argsort(bench.queue(), x.device, dest.reinterpret(dtype<std::int32_t>)); },
            [&x, order = HostArray<std::uint32_t>{dest.shape()}] {
                for (std::size_t row = 0; row != rows_in(x); ++row) {
                    const std::span<std::uint32_t> indices = row_of(order, row);
                    std::iota(indices.begin(), indices.end(), 0);
                    std::ranges::stable_sort(
                        indices, {}, [values = row_of(x.host, row)](std::uint32_t index) { return values[index]; });
                }
            }};
    const HostArray<std::uint32_t> got = result_of(bench, job, dest);
    for (std::size_t row = 0; row != rows_in(x); ++row) {
        const std::span<float> values = row_of(x.host, row);
        const std::span<std::uint32_t> indices = row_of(got, row);
        const auto entry = [&](std::uint32_t index) { return std::pair{values[index], index}; };
        require_right(std::ranges::max(indices) < values.size() &&
                          std::ranges::adjacent_find(indices, std::greater_equal{}, entry) == indices.end(),
                      "argsort");
    }
    return job;
}

Job median(Bench& bench, const Floats& x) {
    const Expression middle = yoke::median(x.device, {-1});
    const DeviceArray<float> dest{bench.context(), middle.shape()};
    const auto half = static_cast<std::ptrdiff_t>(width_of(x.host) / 2);
    Job job{name_of(x), x.device.bytes() + dest.bytes(), [=, &bench] { on(bench.queue(), dest) = middle; },
            [=, &x, copy = HostArray<float>{x.host.shape()}] {
                std::ranges::copy(elements(x.host), copy.data());
                for (std::size_t row = 0; row != rows_in(x); ++row)
                    std::ranges::nth_element(row_of(copy, row), row_of(copy, row).begin() + half);
            }};
    const HostArray<float> got = result_of(bench, job, dest);
    for (std::size_t row = 0; row != rows_in(x); ++row) {
        const std::span<float> values = row_of(x.host, row);
        // Of an even count it lies between two.
        require_right(has_rank(values, got.data()[row], half) ||
                          std::ranges::count_if(values, [&](float value) { return value <= got.data()[row]; }) == half,
                      "a median");
    }
    return job;
}

Job top_k(Bench& bench, const Floats& x, std::int64_t k) {
    const DeviceArray<float> top{bench.context(), {rows_in(x), std::min<std::int64_t>(k, x.host.shape()[1])}};
    const DeviceArray<std::int64_t> places{bench.context(), top.shape()};
    Job job{fmt::format("{} of {}", k, name_of(x)), x.device.bytes() + top.bytes() + places.bytes(),
            [=, &bench, &x] { yoke::top_k(bench.queue(), x.device, top, places); },
            [&x, expected = HostArray<float>{top.shape()}] {
                for (std::size_t row = 0; row != rows_in(x); ++row)
                    std::ranges::partial_sort_copy(row_of(x.host, row), row_of(expected, row), std::greater{});
            }};
    const HostArray<float> got = result_of(bench, job, top);
    const HostArray<std::int64_t> indices = places.get(bench.queue());
    for (std::size_t row = 0; row != rows_in(x); ++row) {
        const std::span<float> values = row_of(x.host, row);
        const std::span<float> best = row_of(got, row);
        const auto named = [&](std::int64_t index) { return x.host(row, index); };
        require_right(std::ranges::is_sorted(best, std::greater{}) &&
                          has_rank(values, best.back(), std::ssize(values) - std::ssize(best)) &&
                          std::ranges::equal(best, row_of(indices, row), {}, {}, named),
                      "top_k");
    }
    return job;
}

Job take(Bench& bench, const Floats& x) {
    const HostArray<std::int64_t> rows{random_array(dtype<std::int64_t>, {rows_in(x)})};
    for (std::int64_t& row : elements(rows)) row = (row & INT64_MAX) % rows.size();
    const Expression taken = yoke::take(x.device, DeviceArray<std::int64_t>::copy_of(bench.queue(), rows), 0);
    const DeviceArray<float> dest{bench.context(), x.host.shape()};
    const HostArray<float> expected{dest.shape()};
    Job job{"random rows of " + name_of(x), 2 * dest.bytes() + rows.bytes(),
            [=, &bench] { on(bench.queue(), dest) = taken; },
            [=, &x] {
                for (std::size_t row = 0; row != rows_in(x); ++row)
                    std::ranges::copy(row_of(x.host, static_cast<std::size_t>(rows.data()[row])),
                                      row_of(expected, row).begin());
            }};
    job.standard();
    const HostArray<float> got = result_of(bench, job, dest);
    require_right(std::ranges::equal(elements(got), elements(expected)), "take");
    return job;
}

Job draw(Bench& bench, std::size_t count, bool normal) {
    const DeviceArray<float> dest{bench.context(), {count}};
    const RandomStream stream{bench.context(), 7};
    Job job{fmt::format("float32 x {}", count), dest.bytes(),
            [=, &bench] { normal ? stream.normal(bench.queue(), dest) : stream.uniform(bench.queue(), dest); },
            [=, numbers = HostArray<float>{dest.shape()}] {
                std::mt19937 engine;
                const auto fill_from = [&](auto distribution) {
                    std::ranges::generate(elements(numbers), [&] { return distribution(engine); });
                };
                normal ? fill_from(std::normal_distribution<float>{})
                       : fill_from(std::uniform_real_distribution<float>{});
            }};
    const HostArray<float> got = result_of(bench, job, dest);
    double sum = 0;
    double squares = 0;
    for (const float number : elements(got)) {
        sum += number;
        squares += number * number;
    }
    const auto near = [&](double total, double moment) {
        return std::abs(total - moment * static_cast<double>(count)) < 8 * std::sqrt(count);
    };
    require_right(near(sum, normal ? 0 : 0.5) && near(squares, normal ? 1 : 1.0 / 3), "a random draw");
    return job;
}

}  // namespace yoke::tool::primitives
