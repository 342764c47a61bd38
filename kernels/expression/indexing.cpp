#include <yoke/indexing.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "expression/node.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace yoke {
inline namespace v2 {

using detail::Layout;
using kernels::Fold;
using kernels::Node;
using kernels::Number;

namespace {

Shape with_inserted(const Shape& values, std::size_t place, std::int64_t value) {
    Shape result{std::span{values.begin(), place}};
    result.push_back(value);
    for (const std::int64_t later : std::span{values.begin() + place, values.end()}) result.push_back(later);
    return result;
}

constexpr std::int64_t unrolled = -1;

/// Each shift is from 0 up to its axis's extent. One of 0 has the same code as any other, so only `unrolled` has none.
Expression rolled_places(const Layout& layout, const Shape& shifts) {
    Expression places = detail::places_in(layout);
    for (std::size_t axis = 0; axis != shifts.rank(); ++axis) {
        const std::int64_t extent = layout.shape[axis];
        const std::int64_t stride = layout.strides[axis];
        if (shifts[axis] == unrolled || stride == 0) continue;
        Layout along{{extent}, {1}};
        while (along.shape.rank() != shifts.rank() - axis)
            along = {with_inserted(along.shape, 1, 1), with_inserted(along.strides, 1, 0)};
        places = places + where(detail::places_in(along) < shifts[axis], (extent - shifts[axis]) * stride,
                                -shifts[axis] * stride);
    }
    return Node::wrap({places.dtype(), layout.shape, 0, Node::RolledPlaces{layout, shifts}, {places}});
}

/// Rebuilds a tree from its leaves up, and each shared node only once. An axis is known by the count of those after
/// it, since that is the same in all operands that broadcast together.
class AxisRewriter {
public:
    virtual ~AxisRewriter() = default;

    Expression operator()(const Expression& expression, std::size_t axes_after) {
        const std::pair key{&Node::of(expression), axes_after};
        if (const auto known = done_.find(key); known != done_.end()) return known->second;
        return done_.emplace(key, rewrite(expression, axes_after)).first->second;
    }

private:
    virtual Expression rewrite(const Expression& expression, std::size_t axes_after) = 0;

    std::map<std::pair<const Node*, std::size_t>, Expression> done_;
};

class Expander final : public AxisRewriter {
    Expression rewrite(const Expression& expression, std::size_t axes_after) override {
        Node node = Node::of(expression);
        if (node.shape.rank() < axes_after) return expression;
        const std::size_t axis = node.shape.rank() - axes_after;
        const auto expand = [&](const Layout& layout) {
            return Layout{with_inserted(layout.shape, axis, 1), with_inserted(layout.strides, axis, 0), layout.offset};
        };
        node.shape = with_inserted(node.shape, axis, 1);
        if (const auto* const array = node.as<Array>()) {
            node.content =
                detail::Access::make<Array>(array->buffer(), expand(detail::Access::layout(*array)), node.dtype);
        } else if (const auto* const places = node.as<Node::Places>()) {
            node.content = Node::Places{expand(places->layout)};
        } else if (const auto* const rolled = node.as<Node::RolledPlaces>()) {
            return rolled_places(expand(rolled->layout), with_inserted(rolled->shifts, axis, unrolled));
        } else if (node.as<Fold>() == nullptr) {
            for (Expression& operand : node.walked_operands()) operand = (*this)(operand, axes_after);
        }
        return Node::wrap(std::move(node));
    }
};

/// An array becomes a gather, and so it is only places that really move.
class Roller final : public AxisRewriter {
public:
    /// `shift` is from 0 up to the axis's extent.
    explicit Roller(std::int64_t shift) : shift_{shift} {}

private:
    Expression rewrite(const Expression& expression, std::size_t axes_after) override {
        Node node = Node::of(expression);
        if (node.shape.rank() <= axes_after) return expression;
        const std::size_t axis = node.shape.rank() - 1 - axes_after;
        if (node.shape[axis] == 1) return expression;
        if (const auto* const places = node.as<Node::Places>()) return shifted(places->layout, {}, axis);
        if (const auto* const rolled = node.as<Node::RolledPlaces>())
            return shifted(rolled->layout, rolled->shifts, axis);
        if (const auto* const array = node.as<Array>()) {
            node.operands = {shifted(detail::Access::layout(*array), {}, axis)};
            node.content = Node::Gather{*array};
            return Node::wrap(std::move(node));
        }
        if (const auto* const fold = node.as<Fold>()) axes_after = axis_in_operand(node, *fold, axis);
        for (Expression& operand : node.walked_operands()) operand = (*this)(operand, axes_after);
        return Node::wrap(std::move(node));
    }

    /// Those axes of a reduction that have several elements are the operand's, in the same order.
    static std::size_t axis_in_operand(const Node& node, const Fold& fold, std::size_t axis) {
        const Shape& domain = node.operands.front().shape();
        auto later =
            std::count_if(node.shape.begin() + axis + 1, node.shape.end(), [](auto extent) { return extent != 1; });
        std::size_t own = domain.rank() - 1;
        while (fold.axes[own] || domain[own] == 1 || later-- != 0) --own;
        return domain.rank() - 1 - own;
    }

    /// `earlier` has the shifts so far, if there were any.
    [[nodiscard]] Expression shifted(const Layout& layout, const Shape& earlier, std::size_t axis) const {
        Shape shifts;
        for (std::size_t each = 0; each != layout.shape.rank(); ++each) {
            const std::int64_t shift = earlier.rank() != 0 ? earlier[each] : unrolled;
            shifts.push_back(each != axis ? shift : ((shift == unrolled ? 0 : shift) + shift_) % layout.shape[axis]);
        }
        return rolled_places(layout, shifts);
    }

    std::int64_t shift_;
};

Expression roll_by_half(const Expression& operand, const Shape& axes, std::int64_t direction) {
    const detail::AxisSet named = detail::checked_axes(axes, operand.shape());
    Expression rolled = operand;
    for (std::size_t axis = 0; axis != operand.shape().rank(); ++axis) {
        if (named.none() || named[axis])
            rolled = roll(rolled, direction * (operand.shape()[axis] / 2), detail::to_int64(axis));
    }
    return rolled;
}

Expression counting_to(std::int64_t count) {
    detail::checked_bytes({count}, dtype<std::byte>);
    return detail::places_in({{count}, {1}});
}

/// `index * step + start` in double precision, or nearly so, as cancelling would leave a float with few digits.
/// For narrower types each number is a pair of floats, since a device may have no doubles.
Expression evenly_spaced(const Expression& index, DType type, double start, double step) {
    if (type == dtype<double>) return cast<double>(index) * step + start;
    const auto high = [](double value) { return static_cast<float>(value); };
    const auto low = [&](double value) { return std::isfinite(high(value)) ? high(value - high(value)) : 0; };
    return custom<float>("fma(a, b, c) + fma(a, d, e)", cast<float>(index), high(step), high(start), low(step),
                         low(start));
}

}  // namespace

Expression arange(DType dtype, long double start, long double stop, long double step) {
    const bool whole = kernels::is_integer(dtype);
    if (!whole && dtype.kind != DType::Kind::real) fail("arange gives integers or reals, not {}", dtype.name());
    // NumPy counts reals in double precision.
    const long double steps =
        std::ceil(whole ? (stop - start) / step : static_cast<double>(stop - start) / static_cast<double>(step));
    if (step == 0 || !(steps < 0x1p62L)) {
        fail("arange cannot count from {} to {} in steps of {}", Number{start}.to_string(), Number{stop}.to_string(),
             Number{step}.to_string());
    }
    const auto count = static_cast<std::int64_t>(std::max(steps, 0.0L));
    for (const std::int64_t index : {std::int64_t{0}, std::min<std::int64_t>(count - 1, 1), count - 1}) {
        if (const Number value{start + index * step}; count != 0 && !value.fits(dtype))
            fail("arange's {} does not fit {}", value.to_string(), kernels::describe_range(dtype));
    }
    return detail::as_one_term(counting_to(count), [&](const Expression& index) {
        if (!whole)
            return cast(evenly_spaced(index, dtype, static_cast<double>(start), static_cast<double>(step)), dtype);
        if (count == 0 || (start == 0 && step == 1)) return cast(index, dtype);
        // Integers wrap round, so unsigned ones can count downwards too.
        const auto wrapped = [](long double value) { return cast<std::uint64_t>(value < 0 ? value + 0x1p64L : value); };
        return cast(cast<std::uint64_t>(index) * wrapped(count == 1 ? 0 : step) + wrapped(start), dtype);
    });
}

Expression linspace(DType dtype, double start, double stop, std::int64_t count, bool endpoint) {
    if (dtype.kind != DType::Kind::real) fail("linspace gives reals, not {}", dtype.name());
    const std::int64_t steps = std::max<std::int64_t>(endpoint ? count - 1 : count, 1);
    return detail::as_one_term(counting_to(count), [&](const Expression& index) {
        const double step = (stop - start) / static_cast<double>(steps);
        return cast(where(index == steps, stop, evenly_spaced(index, dtype, start, step)), dtype);
    });
}

Expression expand_dims(const Expression& operand, std::int64_t axis) {
    const std::size_t rank = operand.shape().rank();
    const auto count = detail::to_int64(rank + 1);
    if (axis < -count || axis >= count)
        fail("the shape {} cannot get a new axis {}", operand.shape().to_string(), axis);
    return Expander{}(detail::convert(operand, operand.dtype()),
                      static_cast<std::size_t>(axis < 0 ? -1 - axis : count - 1 - axis));
}

Expression roll(const Expression& operand, std::int64_t shift, std::int64_t axis) {
    const std::size_t along = detail::checked_axis(axis, operand.shape());
    const std::int64_t extent = operand.shape()[along];
    if (extent == 0) return operand;
    Node rolled = Node::of(
        Roller{shift % extent + (shift % extent < 0 ? extent : 0)}(operand, operand.shape().rank() - 1 - along));
    ++rolled.terms;
    return Node::wrap(std::move(rolled));
}

Expression fftshift(const Expression& operand, const Shape& axes) {
    return roll_by_half(operand, axes, 1);
}

Expression ifftshift(const Expression& operand, const Shape& axes) {
    return roll_by_half(operand, axes, -1);
}

}  // namespace v2
}  // namespace yoke
