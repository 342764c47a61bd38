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
        } else if (node.as<Fold>() == nullptr) {
            for (Expression& operand : node.operands) operand = (*this)(operand, axes_after);
        }
        return Node::wrap(std::move(node));
    }
};

/// An array becomes a gather, and so it is only places that really move.
class Roller final : public AxisRewriter {
public:
    /// `shift` is between 0 and `extent`.
    Roller(std::int64_t shift, std::int64_t extent) : shift_{shift}, extent_{extent} {}

private:
    Expression rewrite(const Expression& expression, std::size_t axes_after) override {
        Node node = Node::of(expression);
        if (node.shape.rank() <= axes_after) return expression;
        const std::size_t axis = node.shape.rank() - 1 - axes_after;
        if (node.shape[axis] == 1) return expression;
        if (const auto* const places = node.as<Node::Places>()) return rolled_places(places->layout, axes_after);
        if (const auto* const array = node.as<Array>()) {
            node.operands = {rolled_places(detail::Access::layout(*array), axes_after)};
            node.content = Node::Gather{*array};
            return Node::wrap(std::move(node));
        }
        if (const auto* const fold = node.as<Fold>()) axes_after = axis_in_operand(node, *fold, axis);
        for (Expression& operand : node.operands) operand = (*this)(operand, axes_after);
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

    [[nodiscard]] Expression rolled_places(const Layout& layout, std::size_t axes_after) const {
        const std::int64_t stride = layout.strides[layout.shape.rank() - 1 - axes_after];
        if (stride == 0) return detail::places_in(layout);
        Layout along{{extent_}, {1}};
        while (along.shape.rank() <= axes_after)
            along = {with_inserted(along.shape, 1, 1), with_inserted(along.strides, 1, 0)};
        Node moved = Node::of(detail::places_in(layout) +
                              where(detail::places_in(along) < shift_, (extent_ - shift_) * stride, -shift_ * stride));
        moved.terms = 0;
        return Node::wrap(std::move(moved));
    }

    std::int64_t shift_;
    std::int64_t extent_;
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

/// `index * step + start`, in float32 for float16.
Expression evenly_spaced(const Expression& index, DType type, double start, double step) {
    return cast(index, type == dtype<Float16> ? dtype<float> : type) * step + start;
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
    Node rolled = Node::of(Roller{shift % extent + (shift % extent < 0 ? extent : 0), extent}(
        operand, operand.shape().rank() - 1 - along));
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
