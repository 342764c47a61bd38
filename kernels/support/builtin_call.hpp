// What every built-in does alike: choose a configuration, compile it once, and offer the choice for tuning.
#pragma once

#include "runtime/command/elements.hpp"

#include <yoke/autotune.hpp>
#include <yoke/config.hpp>
#include <yoke/context.hpp>
#include <yoke/queue.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::kernels {

using detail::elements_of;
using detail::offset_of;

struct Choice;

/// One call of a built-in, on arrays that have been checked.
class BuiltinCall {
public:
    BuiltinCall(const BuiltinCall&) = delete;
    BuiltinCall& operator=(const BuiltinCall&) = delete;
    virtual ~BuiltinCall() = default;

    struct Chosen {
        std::shared_ptr<const Choice> choice;
        Kernel kernel;
    };

    /// The stored configuration, or else the default, compiled.
    [[nodiscard]] Chosen choose() const;

    /// Enqueues the work in that configuration.
    void run(const CommandQueue& queue) const;

    /// The choice among `configs`. The caller adds any outputs to check that `add_outputs` does not.
    static TuningProblem problem(const std::shared_ptr<const BuiltinCall>& call);

    /// Runs the call, for a built-in whose problem `tuning_problem` finds.
    static void run_tunable(const CommandQueue& queue, const std::shared_ptr<const BuiltinCall>& call);

    /// Calls `work`, and returns the first call that it made on this thread through `run_tunable`, if any.
    static std::shared_ptr<const BuiltinCall> first_tunable_in(const std::function<void()>& work);

protected:
    /// `name` is the store's, such as "yoke.transpose". Both texts are static.
    BuiltinCall(const Context& context, std::string_view name, std::string_view source)
        : context_{context}, name_{name}, source_{source} {}

    [[nodiscard]] const Context& context() const noexcept { return context_; }
    [[nodiscard]] const DeviceInfo& device() const noexcept { return context_.device().info(); }
    [[nodiscard]] std::string_view source_text() const noexcept { return source_; }
    [[nodiscard]] bool on_cpu() const noexcept;

    /// The kernel called `entry`, with the configuration's defines and some more. `group` is its work-group's size.
    [[nodiscard]] Kernel compile(const std::string& entry, std::string_view text, const Config& config,
                                 std::int64_t group, Defines defines) const;

    /// A kernel and the headers that shape its speed, as one static text.
    template <const std::string_view&... Files>
    static std::string_view source() {
        static const auto* const text = new std::string{(std::string{Files} + ...)};
        return *text;
    }

private:
    /// The class of shapes that have the same `configs`, and much the same best one. Its names never vary.
    [[nodiscard]] virtual Config key() const = 0;

    /// Whatever the kernel's code depends on besides the key and the configuration.
    [[nodiscard]] virtual std::string specialisation() const { return {}; }

    /// The default first. All have the same parameters, and none has a larger work-group than this power of two.
    [[nodiscard]] virtual std::vector<Config> configs(std::int64_t largest_group) const = 0;

    [[nodiscard]] virtual Kernel build(const Config& config) const = 0;
    virtual void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const = 0;

    virtual void add_outputs(TuningProblem& /*problem*/) const {}

    [[nodiscard]] TuningProblem describe(std::int64_t largest_group) const;

    Context context_;
    std::string_view name_;
    std::string_view source_;
};

/// Adds a configuration, unless the list has it.
void add_new(std::vector<Config>& configs, Config config);

/// For arrays on which a built-in has only one way to go.
TuningProblem problem_without_choice(std::string_view name, TuningProblem::Work work);

/// For comparing plain bytes, so that a NaN equals itself.
inline Array as_bits(const Array& array) {
    return array.reinterpret({DType::Kind::opaque, array.dtype().size});
}

/// A grid of one dimension, because the others are too short for a large array.
inline Grid line_of(std::int64_t groups, std::int64_t group_size) {
    return {{groups * group_size}, {group_size}};
}

}  // namespace yoke::kernels
