#include "statement/pass.hpp"

#include "array/aliasing.hpp"
#include "base/access.hpp"
#include "layout/views.hpp"
#include "statement/code.hpp"

#include <algorithm>

namespace yoke::kernels {
namespace {

using detail::element_count;
using detail::Layout;
using detail::Strand;

// Each has accumulators in registers.
constexpr std::size_t max_folds = 4;

Shape without_leading_ones(const Shape& shape) {
    return Shape{std::span{std::ranges::find_if(shape, [](std::int64_t extent) { return extent != 1; }), shape.end()}};
}

/// As NumPy's assignment does, this drops leading axes of one element that `shape` lacks.
Layout stretched(const Layout& layout, const Shape& shape) {
    if (layout.shape == shape) return layout;
    return layout.shape.rank() > shape.rank() ? stretched(detail::squeezed(layout, {0}), shape)
                                              : detail::broadcast(layout, shape);
}

}  // namespace

Pass::Pass(Formula formula, Step root, const Array& dest)
    : formula_{std::move(formula)}, root_{root}, dest_{dest}, domain_{dest.shape()}, uses_(formula_.size()) {
    const std::optional<Step> lead = largest_fold();
    if (lead) {
        domain_ = formula_[formula_.operands(*lead).front()].shape;
        fold_shape_.reduced = formula_[*lead].as<Fold>()->axes;
        fold_shape_.spreads = element_count(formula_[*lead].shape) != dest.size();
        if (fold_shape_.spreads && without_leading_ones(domain_) != without_leading_ones(dest.shape())) {
            obstacle_ = lead;
            return;
        }
    }
    mark(root, lead && !fold_shape_.spreads ? Scope::outside : Scope::inside);
    if (obstacle_) return;

    strands_.push_back(Strand::of(dest));
    strands_.front().layout = in_domain(strands_.front().layout, root_scope());
    add_arrays(Scope::inside);
    fold_shape_.walked = strands_.size();
    add_arrays(Scope::outside);
    add_arguments<Node::Gather>();
    add_arguments<Scalar>();
    for (const Scope scope : {Scope::inside, Scope::outside}) add_counters(scope);
    for (const Step fold : folds_)
        fold_shape_.state_bytes = std::max(fold_shape_.state_bytes, std::ssize(folds_) * state_bytes(formula_[fold]));
}

/// Of those that are under no other, the one with the most elements to reduce.
std::optional<Step> Pass::largest_fold() const {
    const auto work = [&](Step fold) { return element_count(formula_[formula_.operands(fold).front()].shape); };
    std::optional<Step> largest;
    std::vector<bool> reached(root_ + 1);
    reached[root_] = true;
    for (Step step = root_ + 1; step-- > 0;) {
        if (!reached[step]) continue;
        if (formula_[step].as<Fold>() == nullptr) {
            for (const Step operand : formula_.operands(step)) reached[operand] = true;
        } else if (!largest || work(step) > work(*largest)) {
            largest = step;
        }
    }
    return largest;
}

void Pass::mark(Step step, Scope scope) {
    if (obstacle_ || uses(step, scope)) return;
    const bool is_fold = formula_[step].as<Fold>() != nullptr;
    if (is_fold && !can_fuse(step, scope)) {
        obstacle_ = step;
        return;
    }
    for (const Step operand : formula_.operands(step)) mark(operand, is_fold ? Scope::inside : scope);
    entry(step, scope).used = true;
    if (!is_fold || obstacle_) return;

    const auto number = static_cast<std::size_t>(std::ranges::find(folds_, step) - folds_.begin());
    entry(step, scope).number = number;
    if (number == folds_.size()) folds_.push_back(step);
    // The root may be the one too many, and it cannot be computed before itself.
    if (folds_.size() > max_folds) obstacle_ = folds_.front();
    fold_shape_.staged = fold_shape_.staged || scope == Scope::inside;
}

bool Pass::can_fuse(Step fold, Scope scope) const {
    const Node& node = formula_[fold];
    if (formula_[formula_.operands(fold).front()].shape != domain_ || node.as<Fold>()->axes != fold_shape_.reduced)
        return false;
    if (scope == Scope::outside) return element_count(node.shape) == dest_.size();
    // Each total must be broadcast over the very elements that it came from.
    Shape totals;
    for (std::size_t axis = 0; axis != domain_.rank(); ++axis)
        totals.push_back(fold_shape_.reduced[axis] ? 1 : domain_[axis]);
    return element_count(domain_) != 0 && without_leading_ones(node.shape) == without_leading_ones(totals);
}

Layout Pass::in_domain(const Layout& layout, Scope scope) const {
    if (scope == Scope::inside) return stretched(layout, domain_);
    // The destination's axes of several elements are the domain's that are not reduced, in the same order.
    const Layout outputs = detail::squeezed(stretched(layout, dest_.shape()), {});
    Layout spread{domain_, {}, layout.offset};
    for (std::size_t axis = 0, next = 0; axis != domain_.rank(); ++axis)
        spread.strides.push_back(fold_shape_.reduced[axis] || domain_[axis] == 1 ? 0 : outputs.strides[next++]);
    return spread;
}

void Pass::add_arrays(Scope scope) {
    for (Step step = 0; step <= root_; ++step) {
        const auto* const array = formula_[step].as<Array>();
        if (array == nullptr || !uses(step, scope)) continue;
        if (detail::may_overlap(*array, dest_)) {
            const bool is_dest =
                scope == root_scope() && array->dtype() == dest_.dtype() &&
                detail::same_elements(
                    detail::Access::make<Array>(
                        array->buffer(), stretched(detail::Access::layout(*array), dest_.shape()), array->dtype()),
                    dest_);
            (is_dest ? reads_dest_ : overlaps_dest_) = true;
            if (is_dest) continue;
        }
        entry(step, scope).number = strands_.size();
        Strand& strand = strands_.emplace_back(Strand::of(*array));
        strand.layout = in_domain(strand.layout, scope);
        arguments_.push_back(step);
    }
}

template <typename Content>
void Pass::add_arguments() {
    const std::size_t first = arguments_.size();
    for (Step step = 0; step <= root_; ++step) {
        if (!uses(step) || formula_[step].as<Content>() == nullptr) continue;
        for (Use& use : uses_[step]) use.number = arguments_.size() - first;
        arguments_.push_back(step);
        if (const Array* const table = formula_.array_of(step)) {
            overlaps_dest_ = overlaps_dest_ || detail::may_overlap(*table, dest_);
            // Places in a table have the traversal's type.
            strands_.front().huge = strands_.front().huge || detail::has_huge_buffer(*table);
        }
    }
}

void Pass::add_counters(Scope scope) {
    for (Step step = 0; step <= root_; ++step) {
        const auto* const places = formula_[step].as<Node::Places>();
        if (places == nullptr || !uses(step, scope)) continue;
        entry(step, scope).number = strands_.size();
        strands_.push_back(Strand::counter(in_domain(places->layout, scope)));
    }
}

std::string Pass::signature() const {
    Key key;
    key.add_small(dest_.dtype().kind, dest_.dtype().size);
    for (Step step = 0; step <= root_; ++step) {
        if (!uses(step)) continue;
        key.add(step);
        for (const Use& use : uses_[step]) key.add(use.used ? use.number + 1 : 0);
        formula_.add_to_key(key, step);
    }
    return std::string{key.bytes()};
}

}  // namespace yoke::kernels
