// What the flagger's steps have in common: one kernel, with a configuration that is tuned.
#pragma once

#include <yoke/yoke.hpp>

#include <optional>
#include <string>

namespace rfi {

/// What may change from one chunk to the next. Every step reads it from its slot "parameters".
struct Parameters {
    std::uint32_t baselines = 0;  ///< How many of them the chunk fills.
    float sigmas = 0;
};

class Step : public yoke::Operation {
public:
    /// Tunes on the data in the slots, unless a winner is stored, and overwrites the slot "dest".
    void tune();

protected:
    /// The problem has the kernel's name and source, the choices and the default. Its key becomes defines.
    Step(const yoke::CommandQueue& queue, yoke::TuningProblem problem);

    /// Elements from one row of a slot's array to the next.
    [[nodiscard]] std::uint32_t stride(std::string_view slot) const;

private:
    virtual void launch(const yoke::CommandQueue& on, const yoke::Kernel& kernel, const yoke::Config& config) const = 0;

    void enqueue() final;
    [[nodiscard]] yoke::Kernel build(const yoke::Config& config) const;

    std::string entry_;
    yoke::TuningProblem problem_;
    yoke::Config config_;
    std::optional<yoke::Kernel> kernel_;
};

}  // namespace rfi
