// What the flagger's steps have in common: one kernel, with a configuration that is tuned.
#pragma once

#include <yoke/autotune.hpp>
#include <yoke/operation.hpp>

#include <optional>
#include <string>

namespace yoke::rfi {

struct Extent {
    int channels = 0;
    int baselines = 0;
};

class Step : public Operation {
public:
    /// Tunes on the data in the slots, unless a winner is stored, and overwrites the slot "dest".
    void tune();

    void set_baselines(std::uint32_t count) noexcept { baselines_in_use_ = count; }

protected:
    /// The problem has the kernel's name and source, the choices and the default. Its key becomes defines.
    Step(const CommandQueue& queue, Extent extent, TuningProblem problem);

    [[nodiscard]] const Extent& extent() const noexcept { return extent_; }

    /// Elements from one row of a slot's array to the next.
    [[nodiscard]] std::uint32_t stride(std::string_view slot) const;

private:
    /// Works on the first `baselines` of the extent's.
    virtual void launch(const CommandQueue& on, const Kernel& kernel, const Config& config,
                        std::uint32_t baselines) const = 0;

    void enqueue() final;
    [[nodiscard]] Kernel build(const Config& config) const;

    Extent extent_;
    std::uint32_t baselines_in_use_;
    std::string entry_;
    TuningProblem problem_;
    Config config_;
    std::optional<Kernel> kernel_;
};

}  // namespace yoke::rfi
