// What the flagger's steps have in common: one kernel, with a configuration that is tuned.
#pragma once

#include <yoke/autotune.hpp>
#include <yoke/operation.hpp>

#include <array>
#include <optional>
#include <string_view>
#include <vector>

namespace yoke::rfi {

struct Extent {
    int channels = 0;
    int baselines = 0;
};

/// A parameter's default, and the others that a GPU tries. A CPU has its own, and nothing to choose.
struct Knob {
    const char* name;
    int on_cpu;
    int usual;
    std::array<int, 2> others;  ///< 0 for none.
};

struct StepKernel {
    const char* name;
    std::string_view source;
    Config key;  ///< It becomes defines.
    Knob group;  ///< The size of a work-group.
    std::vector<Knob> knobs{};
};

class Step : public Operation {
public:
    /// Tunes on the data in the slots, unless a winner is stored, and overwrites the slot "dest".
    void tune();

    void set_baselines(std::uint32_t count) noexcept { baselines_in_use_ = count; }

protected:
    Step(const CommandQueue& queue, Extent extent, StepKernel kernel);

    [[nodiscard]] const Extent& extent() const noexcept { return extent_; }

    /// Elements from one row of a slot's array to the next.
    [[nodiscard]] std::uint32_t stride(std::string_view slot) const;

private:
    /// Works on the first `baselines` of the extent's.
    virtual void launch(const CommandQueue& on, const Kernel& kernel, const Config& config,
                        std::uint32_t baselines) const = 0;

    void enqueue() final;

    /// Sets the problem, and builds its stored configuration or else its default.
    void choose();
    [[nodiscard]] TuningProblem describe(std::int64_t largest_group) const;
    [[nodiscard]] Kernel build(const Config& config) const;

    Extent extent_;
    std::uint32_t baselines_in_use_;
    StepKernel definition_;
    TuningProblem problem_;
    Config config_;
    std::optional<Kernel> kernel_;
};

}  // namespace yoke::rfi
