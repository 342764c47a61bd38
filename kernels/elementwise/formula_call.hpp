// The launch that computes a formula.
#pragma once

#include "array/traversal/traversal_kernel.hpp"
#include "elementwise/formula.hpp"
#include "support/builtin_call.hpp"

namespace yoke::kernels {

class FormulaCall final : public BuiltinCall {
public:
    /// The formula's destination is not empty, and overlaps none of its other arrays.
    FormulaCall(const Context& context, std::string_view name, Formula formula);

    /// Whether the device takes so many bytes of arguments in one launch.
    [[nodiscard]] bool arguments_fit() const noexcept;

private:
    [[nodiscard]] Config key() const override;
    [[nodiscard]] std::string specialisation() const override;
    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override;
    [[nodiscard]] Kernel build(const Config& config) const override;
    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override;

    [[nodiscard]] std::size_t inputs() const noexcept;

    Formula formula_;
    detail::TraversalKernel kernel_;
};

}  // namespace yoke::kernels
