// Random views, with a record of where their elements lie that owes nothing to the library's own arithmetic.
#pragma once

#include "support/random.hpp"

#include <yoke/yoke.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

namespace test {

using Extents = std::vector<std::int64_t>;

/// How to get a view of some shape from a larger array.
class ViewRecipe {
public:
    /// A plain recipe only pads and offsets, as most programs do. Any other also steps, reverses and reorders.
    ViewRecipe(Random& random, const Extents& shape, bool plain) : shape_{shape}, order_(shape.size()) {
        std::iota(order_.begin(), order_.end(), 0);
        for (std::size_t i = 1; i < order_.size() && !plain; ++i) {
            if (random.one_in(2)) std::swap(order_[i], order_[random.between(std::size_t{0}, i)]);
        }
        strides_.resize(shape.size());
        std::size_t spare_axes = yoke::max_rank - shape.size();
        // From the fastest axis of the base to the slowest.
        for (std::size_t position = shape.size(); position-- > 0;) {
            if (!plain && spare_axes != 0 && random.one_in(6)) {
                add_fixed_axis(random);
                --spare_axes;
            }
            add_kept_axis(random, static_cast<std::size_t>(std::ranges::find(order_, position) - order_.begin()),
                          plain);
        }
    }

    /// Elements in the base.
    [[nodiscard]] std::int64_t span() const { return span_; }

    [[nodiscard]] yoke::Array apply(const yoke::Buffer& buffer, yoke::DType dtype, std::int64_t offset) const {
        return yoke::Array{buffer, dtype, yoke::Shape{base_}, {.offset = offset}}.view(indices_).permute(
            yoke::Shape{order_});
    }

    /// The same view of memory that the test owns.
    [[nodiscard]] yoke::Array borrow(std::byte* base, yoke::DType dtype) const {
        return yoke::Array::borrow(base + first_ * static_cast<std::int64_t>(dtype.size), dtype, yoke::Shape{shape_},
                                   yoke::Strides{strides_});
    }

    /// Where each element lies in the base, in row-major order.
    [[nodiscard]] std::vector<std::int64_t> places() const {
        std::vector<std::int64_t> places{first_};
        for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
            std::vector<std::int64_t> longer;
            for (const std::int64_t place : places) {
                for (std::int64_t i = 0; i < shape_[axis]; ++i) longer.push_back(place + i * strides_[axis]);
            }
            places = std::move(longer);
        }
        return places;
    }

private:
    void add_axis(std::int64_t extent, std::int64_t start, const yoke::Index& index) {
        base_.insert(base_.begin(), extent);
        indices_.insert(indices_.begin(), index);
        first_ += start * span_;
        span_ *= extent;
    }

    void add_fixed_axis(Random& random) {
        const int index = random.between(0, 1);
        add_axis(2, index, random.one_in(2) ? index : index - 2);
    }

    void add_kept_axis(Random& random, std::size_t axis, bool plain) {
        const std::int64_t count = shape_[axis];
        if (count == 1 && !plain && random.one_in(2)) {
            indices_.insert(indices_.begin(), yoke::new_axis);
            return;
        }
        const std::int64_t step =
            plain || count == 0 || random.one_in(2) ? 1 : random.pick<std::int64_t>({-1, -1, 2, -2, 3});
        const auto margin = [&] {
            return random.one_in(2 + static_cast<int>(shape_.size()) / 3) ? random.between(1, 3) : 0;
        };
        const std::int64_t low = margin();
        const std::int64_t high = low + (count - 1) * std::abs(step);
        const std::int64_t extent = high + 1 + margin();
        const std::int64_t start = step > 0 ? low : high;
        const std::int64_t stop = step > 0 ? high + 1 : low - 1;
        yoke::Slice slice{count == 0 || random.one_in(2) ? start : start - extent, stop, step};
        if (stop == -1 || (stop == extent && random.one_in(2))) slice.stop.reset();
        strides_[axis] = step * span_;
        add_axis(extent, start, slice);
    }

    Extents shape_;
    Extents order_;
    Extents base_;
    Extents strides_;
    std::vector<yoke::Index> indices_;
    std::int64_t first_ = 0;
    std::int64_t span_ = 1;
};

}  // namespace test
