// Running one candidate at a time on the device, from the same starting state.
#pragma once

#include <yoke/autotune.hpp>
#include <yoke/tuning_queue.hpp>

#include <optional>
#include <string>
#include <vector>

namespace yoke {
inline namespace v2 {
namespace detail {

class Rig {
public:
    /// Waits for all the context's queues, and saves the in-place arrays. Throws InvalidArgument for a bad output.
    Rig(const Context& context, const TuningProblem& problem, bool flush_cache);

    /// Restores the in-place arrays.
    ~Rig();
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;

    /// Runs the work once, which also warms it up, and returns what is wrong with its outputs, if anything.
    /// Where there is no reference, the first outputs that pass become one.
    [[nodiscard]] std::string check(const TuningProblem::Work& work);

    /// The device time of one run.
    [[nodiscard]] double time(const TuningProblem::Work& work);

    /// Whether some output is still waiting for a candidate to give it its reference.
    [[nodiscard]] bool lacks_reference() const;

private:
    struct Output {
        const TuningOutput* spec = nullptr;
        Array on_host;
        std::optional<Array> reference;
        std::optional<Array> poison;  // Empty for an array that is restored instead.
    };

    void restore() const;

    TuningQueue queue_;
    std::vector<std::pair<Array, Array>> saved_;  // Each in-place array, and its copy.
    std::vector<Output> outputs_;
    std::optional<Buffer> cache_filler_;
};

}  // namespace detail
}  // namespace v2
}  // namespace yoke
