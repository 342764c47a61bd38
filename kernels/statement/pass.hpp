// The part of a formula that one kernel computes, and how that kernel sees each array.
//
// A pass may hold several reductions, if they all reduce the same axes of one shape, its *domain*. A step is then
// *inside* if it is computed for each element of the domain, and outside if it is computed for each output.
#pragma once

#include "array/traversal/fold_traversal.hpp"
#include "statement/formula.hpp"

#include <optional>

namespace yoke::kernels {

class Pass {
public:
    enum class Scope : std::uint8_t { inside, outside };

    /// Tries to fuse all that `dest = formula[root]` needs. `dest` is not empty.
    Pass(Formula formula, Step root, const Array& dest);

    /// A reduction that cannot be fused with the rest, and so must be computed first. If there is one, ask no more.
    [[nodiscard]] std::optional<Step> obstacle() const noexcept { return obstacle_; }

    [[nodiscard]] const Formula& formula() const noexcept { return formula_; }
    [[nodiscard]] Step root() const noexcept { return root_; }
    [[nodiscard]] const Array& dest() const noexcept { return dest_; }

    /// The reductions, each after those that it uses.
    [[nodiscard]] const std::vector<Step>& folds() const noexcept { return folds_; }
    [[nodiscard]] const detail::FoldShape& fold_shape() const noexcept { return fold_shape_; }

    /// Where the root is computed.
    [[nodiscard]] Scope root_scope() const noexcept {
        return folds_.empty() || fold_shape_.spreads ? Scope::inside : Scope::outside;
    }

    [[nodiscard]] bool uses(Step step) const noexcept {
        return uses(step, Scope::inside) || uses(step, Scope::outside);
    }

    /// The destination, the other arrays, and then the counters.
    [[nodiscard]] const std::vector<detail::Strand>& strands() const noexcept { return strands_; }
    [[nodiscard]] bool reads_dest() const noexcept { return reads_dest_; }

    /// Whether the kernel would read some element of the destination other than the one that it is about to write.
    [[nodiscard]] bool overlaps_dest() const noexcept { return overlaps_dest_; }

    /// The steps that give the kernel's arguments after the destination: arrays, then tables, and then scalars.
    [[nodiscard]] const std::vector<Step>& arguments() const noexcept { return arguments_; }

    /// Which strand, table, scalar or accumulator a step is.
    [[nodiscard]] std::size_t number_of(Step step, Scope scope) const { return entry(step, scope).number; }

    /// Equal for passes with the same code.
    [[nodiscard]] std::string signature() const;

private:
    struct Use {
        bool used = false;
        std::size_t number = 0;
    };

    [[nodiscard]] bool uses(Step step, Scope scope) const noexcept { return entry(step, scope).used; }
    [[nodiscard]] const Use& entry(Step step, Scope scope) const noexcept {
        return uses_[step][static_cast<std::size_t>(scope)];
    }
    [[nodiscard]] Use& entry(Step step, Scope scope) noexcept { return uses_[step][static_cast<std::size_t>(scope)]; }

    [[nodiscard]] std::optional<Step> largest_fold() const;
    void mark(Step step, Scope scope);
    [[nodiscard]] bool can_fuse(Step fold, Scope scope) const;
    [[nodiscard]] detail::Layout in_domain(const detail::Layout& layout, Scope scope) const;
    void add_arrays(Scope scope);
    template <typename Content>
    void add_arguments();
    void add_counters(Scope scope);

    Formula formula_;
    Step root_;
    Array dest_;
    Shape domain_;
    detail::FoldShape fold_shape_;
    std::optional<Step> obstacle_;
    std::vector<std::array<Use, 2>> uses_;
    std::vector<Step> folds_;
    std::vector<detail::Strand> strands_;
    std::vector<Step> arguments_;
    bool reads_dest_ = false;
    bool overlaps_dest_ = false;
};

}  // namespace yoke::kernels
