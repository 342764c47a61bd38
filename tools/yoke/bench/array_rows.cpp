// The rows for array work: each is one statement, with its default configuration.
#include "bench/input.hpp"
#include "bench/rows.hpp"
#include "data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>

namespace yoke::tool {
namespace {

using Complex = std::complex<float>;

/// A statement that has been run, and held against the host at a sample of its elements.
class Statement {
public:
    /// `expected` takes the place of an element in row-major order.
    Statement(Bench& bench, std::string name, const Expression& value, std::size_t input_bytes,
              const std::function<Wide(std::int64_t)>& expected)
        : bench_{bench},
          name_{std::move(name)},
          value_{value},
          dest_{bench.context(), value.dtype(), value.shape()},
          bytes_{input_bytes + dest_.bytes()} {
        poison(bench.queue(), dest_);
        work().enqueue();
        constexpr std::int64_t samples = 13;
        const std::int64_t step = dest_.size() / samples | 1;
        const Array sample = dest_.reshape({-1}).view(Slice{.step = -step});
        const HostArray<Complex> got = eval<Complex>(bench.queue(), sample).get(bench.queue());
        const double tolerance = dest_.dtype() == dtype<Float16> ? 1e-3 : 1e-5;
        const double terms = static_cast<double>(input_bytes) / static_cast<double>(dest_.bytes());
        for (std::int64_t i = 0; i != got.size(); ++i) {
            const Wide exact = expected(dest_.size() - 1 - i * step);
            require_right(std::abs(Wide{got(i)} - exact) <= tolerance * (std::abs(exact) + 1) + 1e-7 * std::sqrt(terms),
                          name_);
        }
    }

    [[nodiscard]] Work work() const {
        return bench_.on_yoke([this] { on(bench_.queue(), dest_) = value_; });
    }

    [[nodiscard]] Measurement beside_copy() const { return bench_.compare_with_copy(name_, bytes_, work()); }

    /// With its target. On a CPU, `loop` does the same into as much memory as the statement's destination has.
    template <typename Result>
    [[nodiscard]] Measurements as_row(double target, const std::function<void(Result*)>& loop) const {
        Measurements results{beside_copy()};
        results.front().target = bench_.target(target);
        const HostArray<Result> dest{dest_.shape()};
        bench_.add_beside_plain_loop(results, bytes_, work(), [&] { loop(dest.data()); });
        return results;
    }

private:
    Bench& bench_;
    std::string name_;
    Expression value_;
    Array dest_;
    std::size_t bytes_;
};

/// A reduction on the device, and on the host.
struct Statistic {
    const char* name;
    Expression (*on_device)(const Expression&, const Shape&, const ReductionOptions&);
    Wide (*on_host)(const std::vector<Wide>&);
};

Wide sum_of(const std::vector<Wide>& run) {
    return std::accumulate(run.begin(), run.end(), Wide{});
}

Wide mean_of(const std::vector<Wide>& run) {
    return sum_of(run) / static_cast<double>(run.size());
}

Wide power_of(const std::vector<Wide>& run) {
    return std::accumulate(run.begin(), run.end(), 0.0, [](double total, Wide z) { return total + std::norm(z); });
}

Wide variance_of(const std::vector<Wide>& run) {
    return power_of(run) / static_cast<double>(run.size()) - std::norm(mean_of(run));
}

Wide place_of_greatest(const std::vector<Wide>& run) {
    return static_cast<double>(std::ranges::max_element(run, {}, [](Wide z) { return z.real(); }) - run.begin());
}

const Statistic sums{"sum", sum, sum_of};
const Statistic means{"mean", mean, mean_of};
const Statistic variances{"var", var, variance_of};
const Statistic peaks{"argmax", argmax, place_of_greatest};
const Statistic powers{
    "power",
    [](const Expression& z, const Shape& axes, const ReductionOptions& options) { return sum(norm(z), axes, options); },
    power_of};

template <typename T>
std::string describe(const char* what, const Input<T>& x, const Shape& axes) {
    return fmt::format("{} {} of {} {}", what, axes.to_string(), dtype<T>.name(), x.host.shape().to_string());
}

template <typename T>
Statement reduction(Bench& bench, const Statistic& statistic, const Input<T>& x, const Shape& axes) {
    return {bench, describe(statistic.name, x, axes), statistic.on_device(x.device, axes, {}), x.device.bytes(),
            [&](std::int64_t output) { return statistic.on_host(x.run_of(output, axes)); }};
}

/// Of a matrix.
template <typename T>
Statement standardising(Bench& bench, const Input<T>& x, int axis) {
    const Expression value = (x.device - mean(x.device, axis, keepdims)) / sqrt(var(x.device, axis, keepdims) + 1e-5);
    return {bench, describe("standardise", x, axis), value, x.device.bytes(), [&](std::int64_t place) {
                const std::int64_t cols = x.host.shape()[1];
                const std::vector<Wide> run = x.run_of(axis == 1 ? place / cols : place % cols, axis);
                return (Wide{x.host.data()[place]} - mean_of(run)) / std::sqrt(variance_of(run) + 1e-5);
            }};
}

Statement beamforming(Bench& bench, const Input<Complex>& weights, const Input<Complex>& samples) {
    return {bench, fmt::format("{} beams of complex64 {}", weights.extent(0), samples.host.shape().to_string()),
            sum(weights.device * samples.device, 1), samples.device.bytes(), [&](std::int64_t place) {
                const std::int64_t count = samples.host.shape()[1];
                Wide total;
                for (std::size_t antenna = 0; antenna != samples.extent(0); ++antenna)
                    total += Wide{weights.host(place / count, antenna, 0)} * Wide{samples.host(antenna, place % count)};
                return total;
            }};
}

float branching_function(float x) {
    return x > 0 ? std::exp(-x) : std::sin(x);
}

/// The plain loop for the sum of some `term` of the rows of a matrix.
template <typename T, typename Total, typename Term>
void add_rows(const T* rows, std::size_t count, std::size_t width, Total* totals, const Term& term) {
    std::fill_n(totals, width, Total{});
    for (std::size_t row = 0; row != count; ++row) {
        for (std::size_t col = 0; col != width; ++col) totals[col] += term(rows[row * width + col], row, col);
    }
}

}  // namespace

Measurements rows::sum_middle(Bench& bench) {
    const Input<float> x{bench, {256, 1024, 1024}};
    return reduction(bench, sums, x, {1}).as_row<float>(1.02, [&](float* totals) {
        for (std::size_t slab = 0; slab != x.extent(0); ++slab)
            add_rows(&x.host(slab, 0, 0), x.extent(1), x.extent(2), totals + slab * x.extent(2),
                     [](float value, auto...) { return value; });
    });
}

Measurements rows::sum_outer(Bench& bench) {
    const Input<float> x{bench, {256, 1024, 1024}};
    return reduction(bench, sums, x, {0, 2}).as_row<float>(1.02, [&](float* totals) {
        std::fill_n(totals, x.extent(1), 0.0F);
        const std::size_t width = x.extent(2);
        for (std::size_t row = 0; row != x.extent(0) * x.extent(1); ++row)
            totals[row % x.extent(1)] +=
                std::accumulate(x.host.data() + row * width, x.host.data() + (row + 1) * width, 0.0F);
    });
}

Measurements rows::variance(Bench& bench) {
    const Input<float> x{bench, {16384, 16384}};
    std::vector<float> totals(x.extent(1));
    return reduction(bench, variances, x, {0}).as_row<float>(1.0, [&](float* results) {
        const float share = 1 / static_cast<float>(x.extent(0));
        add_rows(x.host.data(), x.extent(0), x.extent(1), totals.data(),
                 [=](float value, auto...) { return value * share; });
        add_rows(x.host.data(), x.extent(0), x.extent(1), results,
                 [=, centres = totals.data()](float value, auto, std::size_t col) {
                     return (value - centres[col]) * (value - centres[col]) * share;
                 });
    });
}

Measurements rows::argmax(Bench& bench) {
    const Input<float> x{bench, {1 << 20, 256}};
    return reduction(bench, peaks, x, {1}).as_row<std::int64_t>(0.99, [&](std::int64_t* places) {
        const std::size_t width = x.extent(1);
        for (const float* row = x.host.data(); row != x.host.data() + x.host.size(); row += width)
            *places++ = std::max_element(row, row + width) - row;
    });
}

Measurements rows::power(Bench& bench) {
    const Input<Complex> z{bench, {16384, 8192}};
    return reduction(bench, powers, z, {0}).as_row<float>(1.02, [&](float* totals) {
        add_rows(z.host.data(), z.extent(0), z.extent(1), totals,
                 [](Complex value, auto...) { return value.real() * value.real() + value.imag() * value.imag(); });
    });
}

Measurements rows::standardise(Bench& bench) {
    const Input<float> x{bench, {65536, 4096}};
    return standardising(bench, x, 1).as_row<float>(0.98, [&](float* results) {
        const std::size_t width = x.extent(1);
        for (const float* row = x.host.data(); row != x.host.data() + x.host.size(); row += width) {
            const float centre = std::accumulate(row, row + width, 0.0F) / static_cast<float>(width);
            const float squares = std::accumulate(row, row + width, 0.0F, [=](float total, float value) {
                return total + (value - centre) * (value - centre);
            });
            const float scale = std::sqrt(squares / static_cast<float>(width) + 1e-5F);
            results = std::transform(row, row + width, results, [=](float value) { return (value - centre) / scale; });
        }
    });
}

Measurements rows::functions(Bench& bench) {
    const Input<float> x{bench, {1 << 28}};
    const Statement statement{bench, fmt::format("where, exp, sin of float32 x {}", x.extent(0)),
                              where(x.device > 0, exp(-x.device), sin(x.device)), x.device.bytes(),
                              [&](std::int64_t place) { return branching_function(x.host(place)); }};
    return statement.as_row<float>(0.99, [&](float* results) {
        std::transform(x.host.data(), x.host.data() + x.host.size(), results, branching_function);
    });
}

Measurements rows::beamform(Bench& bench) {
    const Input<Complex> weights{bench, {4, 64, 1}};
    const Input<Complex> samples{bench, {64, 1 << 21}};
    return beamforming(bench, weights, samples).as_row<Complex>(0.85, [&](Complex* beams) {
        for (std::size_t beam = 0; beam != weights.extent(0); ++beam) {
            add_rows(samples.host.data(), samples.extent(0), samples.extent(1), beams + beam * samples.extent(1),
                     [own = &weights.host(beam, 0, 0)](Complex sample, std::size_t antenna, auto) {
                         return own[antenna] * sample;
                     });
        }
    });
}

Measurements rows::array_shapes(Bench& bench) {
    Measurements results;
    const auto add = [&](const Statement& statement) { results.push_back(statement.beside_copy()); };
    const Input<float> odd_cube{bench, {255, 511, 1023}};
    for (const Shape& axes : {Shape{0}, {1}, {0, 2}, {0, 1}, {0, 1, 2}}) add(reduction(bench, sums, odd_cube, axes));
    for (const Shape& shape : {Shape{8191, 8193}, {19000, 5000}, {1 << 20, 100}}) {
        const Input<float> x{bench, shape};
        for (const int axis : {0, 1}) {
            add(reduction(bench, variances, x, axis));
            add(reduction(bench, peaks, x, axis));
        }
        add(standardising(bench, x, 1));
    }
    add(standardising(bench, Input<float>{bench, {4096, 32768}}, 1));
    add(standardising(bench, Input<float>{bench, {64, 1 << 21}}, 0));
    const Input<Float16> halves{bench, {32768, 8192}};
    add(standardising(bench, halves, 1));
    add(reduction(bench, means, halves, {0}));
    const Input<std::int8_t> bytes{bench, {32768, 16384}};
    for (const int axis : {0, 1}) add(reduction(bench, sums, bytes, axis));
    add(reduction(bench, variances, Input<double>{bench, {8192, 8192}}, {0}));
    const Input<Complex> samples{bench, {61, 1'000'001}};
    for (const int beams : {1, 3, 8}) add(beamforming(bench, {bench, {beams, 61, 1}}, samples));
    const Input<float> spectra{bench, {16384, 8192}};
    add({bench, describe("fftshift", spectra, {1}), fftshift(spectra.device, {1}), spectra.device.bytes(),
         [&](std::int64_t place) {
             const std::int64_t cols = spectra.host.shape()[1];
             return spectra.host(place / cols, (place + cols / 2) % cols);
         }});
    return results;
}

Measurements rows::small_sum(Bench& bench) {
    Measurements results;
    for (const int count : {1 << 16, 1 << 20}) {
        const Input<float> x{bench, {count}};
        const DeviceArray<float> total{bench.context(), {}};
        const auto statement = [&] { on(bench.queue(), total) = sum(x.device); };
        poison(bench.queue(), total);
        statement();
        require_right(std::abs(Wide{total.get(bench.queue())()} - sum_of(x.run_of(0, {0}))) < 1e-6 * count,
                      "a small sum");
        results.push_back(bench.compare_with_bare_launch(fmt::format("float32 x {}", x.extent(0)), statement));
    }
    return results;
}

Measurements rows::small_statement(Bench& bench) {
    const Input<float> x{bench, {32}};
    const auto statement = [&] { on(bench.queue(), x.device) += x.device; };
    statement();
    require_right(std::ranges::equal(x.device.get(bench.queue()).to_vector(), x.host.to_vector(), {}, {},
                                     [](float value) { return 2 * value; }),
                  "x += x");
    Measurement result = bench.compare_with_bare_launch("x += x, float32 x 32", statement);
    result.target = bench.target_on_any_backend(1 / 1.25);
    return {result};
}

}  // namespace yoke::tool
