// The reductions. A few are folds that a kernel carries out, and the rest are made of those.
#include <yoke/statistics.hpp>

#include "array/traversal/types.hpp"
#include "base/fail.hpp"
#include "expression/node.hpp"

#include <array>
#include <limits>
#include <utility>

namespace yoke {
inline namespace v2 {

using detail::convert;
using kernels::Fold;
using kernels::Node;
using kernels::Operator;

namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// One call of a reduction, whose axes have been checked.
class Reducer {
public:
    Reducer(const char* name, const Shape& domain, const Shape& axes, const ReductionOptions& options)
        : name_{name}, domain_{domain}, ddof_{options.ddof}, axes_{detail::checked_axes(axes, domain)} {
        for (std::size_t axis = 0; axis != domain.rank(); ++axis) {
            if (axes.rank() == 0) axes_.set(axis);
            count_ *= axes_[axis] ? domain[axis] : 1;
            if (!axes_[axis] || options.keepdims) shape_.push_back(axes_[axis] ? 1 : domain[axis]);
        }
    }

    /// Of operands that have the domain's shape.
    [[nodiscard]] Expression fold(Fold how, std::vector<Expression> operands) const {
        if (how.needs_elements() && count_ == 0 && detail::element_count(shape_) != 0)
            fail("{} has no elements to choose from, as it reduces an empty axis of the shape {}", name_,
                 domain_.to_string());
        how.axes = axes_;
        const DType type = operands.back().dtype();
        return Node::wrap({type, shape_, 0, std::move(how), std::move(operands)});
    }

    [[nodiscard]] Expression by(Operator op, const Expression& x) const { return fold({Fold::Kind::plain, op}, {x}); }

    /// A sum or a product, in NumPy's type.
    [[nodiscard]] Expression total(Operator op, const Expression& x) const {
        if (kernels::is_floating(x.dtype())) return by(op, x);
        return by(op, convert(x, x.dtype().kind == DType::Kind::unsigned_integer ? dtype<std::uint64_t>
                                                                                 : dtype<std::int64_t>));
    }

    [[nodiscard]] Expression place(Operator beats, const Expression& x) const {
        std::array<std::int64_t, max_rank> strides{};
        std::int64_t stride = 1;
        for (std::size_t axis = domain_.rank(); axis-- > 0;) {
            if (axes_[axis]) strides[axis] = std::exchange(stride, stride * domain_[axis]);
        }
        const detail::Layout counting{domain_, Strides{std::span{strides}.first(domain_.rank())}};
        return fold({Fold::Kind::place, beats}, {x, detail::places_in(counting)});
    }

    /// The elements that count, as reals of this type.
    [[nodiscard]] Expression count(const Expression& x, bool skips_nan, DType type) const {
        return skips_nan ? convert(total(Operator::add, !isnan(x)), type) : cast(count_, type);
    }

    [[nodiscard]] double ddof() const noexcept { return ddof_; }

private:
    const char* name_;
    Shape domain_;
    double ddof_;
    detail::AxisSet axes_;
    Shape shape_;
    std::int64_t count_ = 1;
};

Expression nan_as(const Expression& x, double stand_in) {
    return kernels::is_floating(x.dtype()) ? where(isnan(x), stand_in, x) : x;
}

/// Statistics of integers are in float64. A count could overflow float16, so those are in float32 until the end.
Expression for_statistics(const Expression& x) {
    if (!kernels::is_floating(x.dtype())) return convert(x, dtype<double>);
    return x.dtype() == dtype<Float16> ? convert(x, dtype<float>) : x;
}

Expression in_type_of(const Expression& x, const Expression& statistic) {
    return x.dtype() == dtype<Float16> ? convert(statistic, x.dtype()) : statistic;
}

Expression mean_of(const Reducer& over, const Expression& x, bool skips_nan) {
    const Expression terms = for_statistics(skips_nan ? nan_as(x, 0) : x);
    const Expression count = over.count(x, skips_nan, detail::real_type(terms.dtype()));
    return in_type_of(x, over.by(Operator::add, terms) / count);
}

Expression variance_of(const Reducer& over, const Expression& x, bool skips_nan) {
    const auto scatter = [&](const Expression& reals) {
        return skips_nan ? over.fold({Fold::Kind::scatter_of_some}, {where(isnan(x), not_a_number, reals)})
                         : over.fold({Fold::Kind::scatter}, {reals});
    };
    const bool complex = kernels::is_complex(x.dtype());
    const Expression squares = complex ? scatter(real(x)) + scatter(imag(x)) : scatter(for_statistics(x));
    const Expression freedom = over.count(x, skips_nan, squares.dtype()) - over.ddof();
    return squares / (skips_nan ? where(freedom > 0, freedom, not_a_number) : maximum(freedom, 0));
}

/// `build(reducer, operand)`, as one term.
template <typename Build>
Expression reduction_of(const char* name, const Expression& operand, const Shape& axes, const ReductionOptions& options,
                        const Build& build) {
    const std::string_view spelled = name;
    if (options.ddof != 0 && !spelled.ends_with("var") && spelled.find("std") == std::string_view::npos)
        fail("{} has no ddof, which is for variances and standard deviations", name);
    const Reducer over{name, operand.shape(), axes, options};
    return detail::as_one_term(operand, [&](const Expression& x) { return build(over, x); });
}

}  // namespace

// In `value`, `x` is the operand and `over` its Reducer.
#define YOKE_REDUCTION(name, value)                                                                  \
    Expression name(const Expression& operand, const Shape& axes, const ReductionOptions& options) { \
        return reduction_of(#name, operand, axes, options,                                           \
                            [](const Reducer& over, const Expression& x) { return value; });         \
    }
YOKE_REDUCTION(sum, over.total(Operator::add, x))
YOKE_REDUCTION(prod, over.total(Operator::multiply, x))
YOKE_REDUCTION(mean, mean_of(over, x, false))
YOKE_REDUCTION(var, in_type_of(x, variance_of(over, x, false)))
YOKE_REDUCTION(stddev, in_type_of(x, sqrt(variance_of(over, x, false))))
YOKE_REDUCTION(amin, over.by(Operator::minimum, x))
YOKE_REDUCTION(amax, over.by(Operator::maximum, x))
YOKE_REDUCTION(argmin, over.place(Operator::less, x))
YOKE_REDUCTION(argmax, over.place(Operator::greater, x))
YOKE_REDUCTION(any_of, over.by(Operator::logical_or, convert(x, dtype<bool>)))
YOKE_REDUCTION(all_of, over.by(Operator::logical_and, convert(x, dtype<bool>)))
YOKE_REDUCTION(count_nonzero, over.total(Operator::add, convert(x, dtype<bool>)))
YOKE_REDUCTION(nansum, over.total(Operator::add, nan_as(x, 0)))
YOKE_REDUCTION(nanprod, over.total(Operator::multiply, nan_as(x, 1)))
YOKE_REDUCTION(nanmean, mean_of(over, x, true))
YOKE_REDUCTION(nanvar, in_type_of(x, variance_of(over, x, true)))
YOKE_REDUCTION(nanstd, in_type_of(x, sqrt(variance_of(over, x, true))))
YOKE_REDUCTION(nanmin, over.by(Operator::fmin, x))
YOKE_REDUCTION(nanmax, over.by(Operator::fmax, x))
YOKE_REDUCTION(nanargmin, over.place(Operator::less, nan_as(x, std::numeric_limits<double>::infinity())))
YOKE_REDUCTION(nanargmax, over.place(Operator::greater, nan_as(x, -std::numeric_limits<double>::infinity())))
#undef YOKE_REDUCTION

Expression reduce(const Expression& operand, const Reduction& reduction, const Shape& axes,
                  const ReductionOptions& options) {
    const DType total = Fold::result_type(reduction, operand.dtype());
    if (kernels::is_complex(total) != kernels::is_complex(operand.dtype()))
        fail("{} cannot be reduced in {}", operand.dtype().name(), total.name());
    return reduction_of("reduce", operand, axes, options, [&](const Reducer& over, const Expression& x) {
        return over.fold(Fold::of(reduction), {cast(x, total)});
    });
}

}  // namespace v2
}  // namespace yoke

namespace yoke::detail {

Fold Fold::of(const Reduction& reduction) {
    switch (reduction.kind_) {
        case Reduction::Kind::sum: return {Kind::plain, Operator::add};
        case Reduction::Kind::min: return {Kind::plain, Operator::minimum};
        case Reduction::Kind::max: return {Kind::plain, Operator::maximum};
        case Reduction::Kind::custom: break;
    }
    return {.kind = Kind::users, .combination = reduction.expression_, .identity = reduction.identity_};
}

bool Fold::needs_elements() const noexcept {
    using enum Operator;
    return kind == Kind::place || (kind == Kind::plain && (op == minimum || op == maximum || op == fmin || op == fmax));
}

}  // namespace yoke::detail
