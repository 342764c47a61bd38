// What the tests of scans, sorts and the like share: random operands, and the host's view of their lines.
#pragma once

#include "conformance/numbers.hpp"
#include "support/spaces.hpp"

#include <functional>

namespace test {

using Line = std::vector<long double>;

/// The real parts along an axis, for each index of the other axes in row-major order.
inline std::vector<Line> lines_of(const yoke::CommandQueue& queue, const yoke::Array& array, std::int64_t axis) {
    const auto rank = static_cast<std::int64_t>(array.rank());
    axis = (axis + rank) % rank;
    yoke::Shape order;
    for (std::int64_t other = 0; other != rank; ++other) {
        if (other != axis) order.push_back(other);
    }
    order.push_back(axis);
    const auto length = static_cast<std::size_t>(array.shape()[static_cast<std::size_t>(axis)]);
    std::vector<Line> lines;
    for (const Number& number : numbers_in(queue, array.permute(order))) {
        if (lines.empty() || lines.back().size() == length) lines.emplace_back();
        lines.back().push_back(number.real());
    }
    return lines;
}

/// Equal element for element, where a NaN equals a NaN and the zeros differ.
inline bool same(const Line& got, const Line& expected) {
    return std::ranges::equal(got, expected, [](long double a, long double b) {
        return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
    });
}

enum class Data : std::uint8_t { random, awkward, constant, rising, falling };
inline constexpr std::array all_data{Data::random, Data::awkward, Data::constant, Data::rising, Data::falling};

struct WithLines : OnDevice {
    /// A view that is padded and offset, and unless it is `plain` may also step, reverse and reorder.
    HostedView view_of(const char* type, const Extents& shape, bool plain = true) {
        return {*this, yoke::DType::parse(type), ViewRecipe{random, shape, plain}};
    }

    /// The same for a dense matrix, whose kernels are the same in every run.
    HostedView dense(const char* type, std::int64_t rows, std::int64_t width) {
        return {*this, yoke::DType::parse(type), HostedView::Rows{rows, width, width}};
    }

    void fill_with(const yoke::Array& array, Data data) {
        randomise(*this, array, data == Data::awkward);
        if (data == Data::random) return;
        with_type(array.dtype(), [&]<typename T>(T) {
            if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
                std::vector<T> values = yoke::HostArray<T>{array.get(queue)}.to_vector();
                if (data == Data::rising) std::ranges::sort(values);
                if (data == Data::falling) std::ranges::sort(values, std::greater{});
                for (T& value : values) {
                    if (data == Data::constant) value = 3;
                    if (data == Data::awkward && value == 0 && random.one_in(2)) value = static_cast<T>(-value);
                }
                array.set(queue, yoke::Array::borrow(values.data(), array.dtype(), array.shape()));
            }
        });
    }

    /// Runs the calls' kernel in a few of its configurations, between `reset` and `check`.
    void in_other_configurations(const std::function<void()>& calls, const std::function<void()>& reset,
                                 const std::function<void()>& check) {
        const yoke::TuningProblem problem = yoke::tuning_problem(calls);
        std::vector<yoke::Config> configs = configurations(problem.space);
        configs.resize(std::min<std::size_t>(configs.size(), 4));
        for (const yoke::Config& config : configs) {
            CAPTURE(problem.name, config.to_string());
            reset();
            problem.prepare(config)(queue);
            check();
        }
    }
};

}  // namespace test
