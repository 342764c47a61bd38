// The launch that computes a formula.
#pragma once

#include "elementwise/formula.hpp"
#include "elementwise/traversal.hpp"
#include "support/plan.hpp"

namespace yoke::kernels {

class FormulaPlan final : public Plan {
public:
    /// The formula's destination is not empty, and overlaps none of its other arrays.
    FormulaPlan(const Context& context, std::string_view name, Formula formula);

    /// Whether the device takes so many bytes of arguments in one launch.
    [[nodiscard]] bool arguments_fit() const noexcept;

private:
    [[nodiscard]] Config key() const override;
    [[nodiscard]] std::string specialisation() const override;
    [[nodiscard]] std::vector<Config> configs() const override;
    [[nodiscard]] Kernel build(const Config& config) const override;
    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override;

    [[nodiscard]] std::size_t inputs() const noexcept;
    [[nodiscard]] std::int64_t packs_each(const Config& config) const;

    Formula formula_;
    Traversal traversal_;
};

}  // namespace yoke::kernels
