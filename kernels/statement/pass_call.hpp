// The launch that carries out a pass, as a built-in that can be tuned.
#pragma once

#include "array/traversal/body.hpp"
#include "array/traversal/launch.hpp"
#include "statement/pass.hpp"
#include "support/builtin_call.hpp"

namespace yoke::kernels {

/// The buffers and numbers of a launch: those of `dest`, and then of each of these steps.
std::vector<Argument> operands_of(const Array& dest, const Formula& formula, std::span<const Step> steps);

/// Whether the device takes a pass's operands in one launch, beside so many further arguments and their bytes.
bool operands_fit(const Pass& pass, const DeviceInfo& device, std::size_t more_arguments,
                  std::size_t more_bytes) noexcept;

class PassCall : public BuiltinCall {
public:
    /// The pass has no obstacle. `name` is the store's for a pass with no reductions.
    static std::shared_ptr<const PassCall> make(const Context& context, std::string_view name, Pass pass);

    [[nodiscard]] const Pass& pass() const noexcept { return pass_; }

    /// Whether the device takes so many arguments in one launch.
    [[nodiscard]] bool arguments_fit() const noexcept;

    /// False if going over the elements once for each reduction would read them from memory each time.
    [[nodiscard]] virtual bool stages_pay() const noexcept { return true; }

    [[nodiscard]] virtual detail::KernelSource kernel_source(const Config& config) const = 0;
    [[nodiscard]] virtual detail::TraversalLaunch launch(const Config& config) const = 0;

protected:
    PassCall(const Context& context, std::string_view name, std::string_view source, Pass pass)
        : BuiltinCall{context, name, source}, pass_{std::move(pass)} {}

private:
    [[nodiscard]] virtual std::size_t own_argument_bytes() const noexcept = 0;
    [[nodiscard]] Kernel build(const Config& config) const final { return kernel_source(config).compile(context()); }
    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const final;

    Pass pass_;
};

}  // namespace yoke::kernels
