// An expression beside its values, which the host works out index by index with none of the library's help.
#pragma once

#include "conformance/numbers.hpp"

#include <functional>

namespace test {

using Values = std::vector<long double>;

/// Calls `visit` with each index of a shape, in row-major order.
inline void for_each_index(const Extents& shape, const std::function<void(const Extents&)>& visit) {
    if (std::ranges::count(shape, 0) != 0) return;
    for (Extents index(shape.size());;) {
        visit(index);
        std::size_t axis = shape.size();
        while (axis != 0 && ++index[axis - 1] == shape[axis - 1]) index[--axis] = 0;
        if (axis == 0) return;
    }
}

struct Model {
    Model(const yoke::Expression& formula, Extents extents, const std::function<long double(const Extents&)>& element)
        : expression{formula}, shape{std::move(extents)} {
        for_each_index(shape, [&](const Extents& index) { values.push_back(element(index)); });
    }

    /// The real parts of what the array holds now.
    Model(const yoke::CommandQueue& queue, const yoke::Array& array)
        : expression{array}, shape(array.shape().begin(), array.shape().end()) {
        for (const Number& number : numbers_in(queue, array)) values.push_back(number.real());
    }

    /// The index may be that of a shape to which this one broadcasts.
    long double operator[](const Extents& index) const {
        std::int64_t flat = 0;
        for (std::size_t axis = 0; axis != shape.size(); ++axis)
            flat = flat * shape[axis] + (shape[axis] == 1 ? 0 : index[index.size() - shape.size() + axis]);
        return values.at(static_cast<std::size_t>(flat));
    }

    /// The model of `formula`, which makes each run of elements along some axes into `statistic(run)`.
    [[nodiscard]] Model reduced(const yoke::Expression& formula, const Extents& axes, bool keepdims,
                                const std::function<long double(const Values&)>& statistic) const {
        Extents outputs = shape;
        Extents run_shape(shape.size(), 1);
        for (const std::int64_t axis : axes)
            std::swap(outputs[static_cast<std::size_t>(axis)], run_shape[static_cast<std::size_t>(axis)]);
        Model result{formula, outputs, [&](const Extents& output) {
                         Values run;
                         Extents index = output;
                         for_each_index(run_shape, [&](const Extents& step) {
                             std::ranges::transform(output, step, index.begin(), std::plus{});
                             run.push_back((*this)[index]);
                         });
                         return statistic(run);
                     }};
        for (auto axis = std::ssize(shape); !keepdims && axis-- > 0;) {
            if (std::ranges::count(axes, axis) != 0) result.shape.erase(result.shape.begin() + axis);
        }
        return result;
    }

    yoke::Expression expression;
    Extents shape;
    Values values;
};

inline Extents broadcast_together(Extents a, Extents b) {
    if (a.size() < b.size()) a.swap(b);
    for (std::size_t back = 1; back <= b.size(); ++back) {
        if (a[a.size() - back] == 1) a[a.size() - back] = b[b.size() - back];
    }
    return a;
}

/// `function` is written once, for expressions and for the host's numbers.
inline Model combined(const Model& a, const Model& b, const auto& function) {
    return {function(a.expression, b.expression), broadcast_together(a.shape, b.shape),
            [&](const Extents& index) { return static_cast<long double>(function(a[index], b[index])); }};
}

namespace statistic {

inline long double sum(const Values& run) {
    return std::accumulate(run.begin(), run.end(), 0.0L);
}

inline long double mean(const Values& run) {
    return sum(run) / static_cast<long double>(run.size());
}

inline long double variance(Values run) {
    const long double centre = mean(run);
    for (long double& value : run) value = (value - centre) * (value - centre);
    return mean(run);
}

/// The first NaN, or else the first element that is the greatest when multiplied by `sign`.
inline std::size_t place_of_extreme(const Values& run, int sign) {
    auto found = std::ranges::find_if(run, [](long double value) { return std::isnan(value); });
    if (found == run.end()) found = std::ranges::max_element(run, {}, [&](long double value) { return sign * value; });
    return static_cast<std::size_t>(found - run.begin());
}

inline Values without_nan(Values run) {
    std::erase_if(run, [](long double value) { return std::isnan(value); });
    return run;
}

}  // namespace statistic

struct Modelling : OnDevice {
    /// Assigns the expression to a random view, and holds that against the model, to within a share of each value or of
    /// 1. Nothing round the view may change.
    void check(const Model& model, long double tolerance = 0, bool plain_dest = true) {
        REQUIRE(model.expression.shape() == yoke::Shape{model.shape});
        const HostedView dest{*this, model.expression.dtype(), ViewRecipe{random, model.shape, plain_dest}};
        yoke::on(queue, dest.array) = model.expression;
        require_values(dest.array, model, tolerance);
        CHECK(only_the_view_changed(queue, dest));
    }

    void require_values(const yoke::Array& array, const Model& model, long double tolerance) const {
        const std::vector<Number> got = numbers_in(queue, array);
        const auto [wrong, expected] = std::ranges::mismatch(got, model.values, [&](Number value, long double exact) {
            return is_near(value, exact, tolerance * std::max(std::abs(exact), 1.0L));
        });
        if (wrong != got.end())
            FAIL("element " << wrong - got.begin() << " is " << wrong->real() << ", not " << *expected);
        CHECK(got.size() == model.values.size());
    }

    /// A new dense array of random elements.
    Model dense(yoke::DType dtype, const yoke::Shape& shape, bool awkward = false) {
        const yoke::Array array{context, dtype, shape};
        randomise(*this, array, awkward);
        return {queue, array};
    }

    [[nodiscard]] std::size_t kernels_of(const yoke::Expression& value) const {
        return yoke::on(queue, yoke::Array{context, value.dtype(), value.shape()}).explain(value).size();
    }
};

}  // namespace test
