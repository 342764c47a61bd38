// The expressions that a kernel reads along lines, made ready for it to compute as it goes.
#pragma once

#include "array/traversal/line_traversal.hpp"
#include "statement/code.hpp"
#include "support/checks.hpp"

#include <yoke/queue.hpp>

namespace yoke::kernels {

using detail::LineShape;

/// The operand, which is no longer weak. Throws unless the device can read and compute it.
Expression checked_operand(const Checks& checks, const Expression& operand);

/// The same, converted to a dtype, for one that must broadcast to `shape`.
Expression checked_operand(const Checks& checks, std::string_view slot, const Expression& operand, DType dtype,
                           const Shape& shape);

inline detail::AxisSet only_axis(std::size_t axis) noexcept {
    return detail::AxisSet{}.set(axis);
}

inline detail::AxisSet all_axes() noexcept {
    return detail::AxisSet{}.set();
}

class Reading {
public:
    struct Value {
        const char* name;  ///< In the kernel.
        Expression expression;
    };

    /// The values have been checked, and broadcast to `domain`, which is not empty. This enqueues whatever the kernel
    /// cannot do for itself, such as their reductions.
    Reading(const CommandQueue& queue, std::vector<Value> values, const Shape& domain, const LineShape& shape);

    /// For a scan, which stores at each element of `dest`. That is aligned, and may overlap the value.
    Reading(const CommandQueue& queue, const Expression& value, const Array& dest, std::size_t axis, const Fold& fold);

    [[nodiscard]] const detail::LineTraversal& traversal() const noexcept { return traversal_; }
    [[nodiscard]] std::int64_t length() const noexcept { return traversal_.length(); }
    [[nodiscard]] std::int64_t lines() const noexcept { return traversal_.lines(); }
    [[nodiscard]] DType dtype_of(std::size_t value) const { return values_[value].expression.dtype(); }
    [[nodiscard]] std::size_t value_count() const noexcept { return values_.size(); }
    [[nodiscard]] bool reads_dest() const noexcept { return pass_.reads_dest(); }
    [[nodiscard]] bool adds() const { return combination_ && combination_->fold == Fold::of(Reduction::sum()); }

    /// Whether the kernel may read some of this array's memory.
    [[nodiscard]] bool reads(const Array& array) const;

    /// Equal for readings with the same code.
    [[nodiscard]] std::string signature() const;

    [[nodiscard]] detail::TraversalBody body() const;

    /// The arguments for the kernel's PARAMETERS. They refer to this.
    [[nodiscard]] std::vector<Argument> arguments() const;

private:
    Reading(const CommandQueue& queue, std::vector<Value> values, const Array& dest, const LineShape& shape,
            std::optional<Combination> combination);

    [[nodiscard]] Pass plan(const CommandQueue& queue, const Array& dest) const;

    std::vector<Value> values_;
    std::optional<Combination> combination_;
    Pass pass_;
    detail::LineTraversal traversal_;
    detail::Itinerary itinerary_;
};

}  // namespace yoke::kernels
