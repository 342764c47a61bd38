// The rows for scans, sorts, selections, histograms and random numbers, with their default configurations.
#include "bench/primitives.hpp"
#include "bench/rows.hpp"

#include <cmath>

namespace yoke::tool {
namespace {

using primitives::Floats;
using primitives::Job;

Measurement beside_copy(Bench& bench, const Job& job) {
    return bench.compare_with_copy(job.name, job.bytes, bench.on_yoke(job.enqueue));
}

/// `target` is a share of copy.
Measurements rate_row(Bench& bench, const Job& job, double target) {
    Measurements results{beside_copy(bench, job)};
    results.front().target = bench.target(target);
    bench.add_beside_plain_loop(results, job.bytes, bench.on_yoke(job.enqueue), job.standard);
    return results;
}

/// As a time, beside that of copying as many bytes. The target is the ratio that so many microseconds have on an H100.
Measurements time_row(Bench& bench, const Job& job, double target_microseconds) {
    constexpr double h100_copy_rate = 3032;
    const double kilobytes = static_cast<double>(job.bytes) / 1e3;
    Measurements results = rate_row(bench, job, kilobytes / h100_copy_rate / target_microseconds);
    for (Measurement& line : results) {
        line.unit = Measurement::Unit::microseconds;
        line.value = kilobytes / line.value;
        line.baseline = kilobytes / line.baseline;
    }
    return results;
}

/// Data that could slow a primitive down, as a function of a normal value and of its place, from 0 to 1.
struct Pattern {
    const char* name;
    float (*value)(float normal, float place);
};

constexpr std::array patterns{Pattern{"constant", [](float, float) { return 1.5F; }},
                              Pattern{"sorted", [](float, float place) { return 6 * place - 3; }},
                              Pattern{"repeated", [](float normal, float) { return std::round(normal); }}};

void impose(Bench& bench, const Pattern& pattern, const Floats& normal, const Floats& x) {
    const auto count = static_cast<std::size_t>(x.host.size());
    for (std::size_t i = 0; i != count; ++i)
        x.host.data()[i] = pattern.value(normal.host.data()[i], static_cast<float>(i) / static_cast<float>(count));
    x.device.set(bench.queue(), x.host);
}

}  // namespace

Measurements rows::scan(Bench& bench) {
    return rate_row(bench, primitives::scan(bench, {bench, {1 << 28}}, 0), 0.9);
}

Measurements rows::scan_rows(Bench& bench) {
    return rate_row(bench, primitives::scan(bench, {bench, {65536, 4096}}, 1), 0.95);
}

Measurements rows::scan_columns(Bench& bench) {
    return rate_row(bench, primitives::scan(bench, {bench, {16384, 16384}}, 0), 0.85);
}

Measurements rows::compress(Bench& bench) {
    return rate_row(bench, primitives::compress(bench, {bench, {1 << 28}}), 0.85);
}

Measurements rows::histogram(Bench& bench) {
    return rate_row(bench, primitives::histogram(bench, {bench, {1 << 28}}), 0.99);
}

Measurements rows::sort(Bench& bench) {
    return time_row(bench, primitives::sort(bench, {bench, {1 << 26}}), 1482);
}

Measurements rows::argsort(Bench& bench) {
    return time_row(bench, primitives::argsort(bench, {bench, {1 << 26}}), 2171);
}

Measurements rows::sort_small(Bench& bench) {
    return time_row(bench, primitives::sort(bench, {bench, {1 << 16}}), 54 / 1.5);
}

Measurements rows::sort_rows(Bench& bench) {
    return time_row(bench, primitives::sort(bench, {bench, {65536, 1024}}), 2274 / 3.0);
}

Measurements rows::median_row(Bench& bench) {
    return time_row(bench, primitives::median(bench, {bench, {1 << 26}}), 1965 / 6.0);
}

Measurements rows::top_k(Bench& bench) {
    return time_row(bench, primitives::top_k(bench, {bench, {1024, 65536}}, 100), 905 / 4.0);
}

Measurements rows::take(Bench& bench) {
    return rate_row(bench, primitives::take(bench, {bench, {1 << 20, 256}}), 0.97);
}

Measurements rows::uniform(Bench& bench) {
    return rate_row(bench, primitives::draw(bench, bench.scaled(1 << 28), false), 0.86);
}

Measurements rows::normal(Bench& bench) {
    return rate_row(bench, primitives::draw(bench, bench.scaled(1 << 28), true), 0.65);
}

Measurements rows::primitive_data(Bench& bench) {
    Measurements results;
    using Maker = Job (*)(Bench&, const Floats&);
    const auto add = [&](const Shape& shape, const std::vector<std::pair<const char*, Maker>>& makers) {
        const Floats normal{bench, shape};
        const Floats x{bench, shape};
        std::vector<Job> usual;
        for (const auto& [name, make] : makers) usual.push_back(make(bench, normal));
        for (const Pattern& pattern : patterns) {
            impose(bench, pattern, normal, x);
            for (std::size_t i = 0; i != makers.size(); ++i) {
                const Job job = makers[i].second(bench, x);
                const auto [seconds, usual_seconds] =
                    time_in_turns(bench.on_yoke(job.enqueue), bench.on_yoke(usual[i].enqueue), 3);
                results.push_back({std::string{makers[i].first} + ", " + pattern.name, Measurement::Unit::microseconds,
                                   seconds * 1e6, "normal data", usual_seconds * 1e6,
                                   bench.target_on_any_backend(1 / 1.5)});
            }
        }
    };
    add({1 << 26}, {{"compress", primitives::compress},
                    {"histogram", primitives::histogram},
                    {"sort", primitives::sort},
                    {"median", primitives::median}});
    add({1024, 65536}, {{"top-k", [](Bench& own, const Floats& x) { return primitives::top_k(own, x, 100); }}});
    return results;
}

Measurements rows::primitive_shapes(Bench& bench) {
    Measurements results;
    const auto add = [&](const char* what, Job job) {
        job.name = what + (" " + job.name);
        results.push_back(beside_copy(bench, job));
    };
    for (const Shape& shape : {Shape{1, 50'000'001}, {6001, 8193}, {500'000, 100}}) {
        const Floats x{bench, shape};
        add("scan", primitives::scan(bench, x, 1));
        if (shape[0] != 1) add("scan", primitives::scan(bench, x, 0));
        add("sort", primitives::sort(bench, x));
        add("median", primitives::median(bench, x));
        add("top", primitives::top_k(bench, x, 10));
    }
    return results;
}

}  // namespace yoke::tool
