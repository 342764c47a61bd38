// Running one candidate at a time on the device, from the same starting state.
#pragma once

#include <yoke/autotune.hpp>
#include <yoke/tuning_queue.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::detail {

/// What `Rig::check` says of a candidate that leaves its outputs as they were, whatever they held.
inline constexpr std::string_view idle_fault = "it changes none of its outputs";

class Rig {
public:
    /// Waits for all the context's queues, and saves the in-place and read-only arrays.
    /// Throws InvalidArgument for a bad output.
    Rig(const Context& context, const TuningProblem& problem, bool flush_cache);

    /// Restores the in-place arrays if it can, for a run that an exception has ended.
    ~Rig();
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;

    /// Restores the in-place arrays, and waits. Call it last: a caller must not go on with what a candidate left.
    void put_back();

    /// Runs the work once, which also warms it up, and returns what is wrong with its outputs, if anything.
    /// Where there is no reference, the first outputs that pass become one.
    [[nodiscard]] std::string check(const TuningProblem::Work& work);

    /// Compiles and checks a configuration. If it fails, the log says why.
    [[nodiscard]] bool passes(const TuningProblem& problem, const Config& config);

    /// Runs the work once, and returns a copy on the host of each output.
    [[nodiscard]] std::vector<Array> outputs_of(const TuningProblem::Work& work);

    /// The time of one run: on the device, or by the wall clock once any candidate's work has needed that. Short work
    /// that needs nothing done between runs is timed back to back, as it will be run.
    [[nodiscard]] double time(const TuningProblem::Work& work);

    /// In joules, for one run of about so many seconds and the restoring of the in-place arrays.
    [[nodiscard]] double energy(const TuningProblem::Work& work, double seconds);

    /// Whether some output is still waiting for a candidate to give it its reference.
    [[nodiscard]] bool lacks_reference() const;

    /// For a problem whose data may leave every candidate with nothing to change. Once one has been seen to overwrite
    /// the outputs, the others must still do so.
    void allow_idle() noexcept { idle_allowed_ = true; }
    [[nodiscard]] bool idle_allowed() const noexcept { return idle_allowed_; }

private:
    struct Output {
        const TuningOutput* spec = nullptr;
        Array on_host;
        std::optional<Array> reference{};
        std::optional<Array> poison{};    // For an array that is only written.
        std::optional<Array> restored{};  // For any other, what it holds before each run, on the host.

        [[nodiscard]] bool is_as_before_the_run() const;
    };

    struct Saved {
        Array array;
        Array copy;  // On the device.
    };

    struct Input {
        Array array;
        Array original;  // On the host, as is the next.
        Array after_run;
    };

    void restore() const;

    /// Runs the work and waits for it. Returns its device time, or nothing if the tuning queue did not see all of it.
    std::optional<double> run(const TuningProblem::Work& work);

    [[nodiscard]] double time_alone(const TuningProblem::Work& work);
    [[nodiscard]] bool changes_nothing_again(const TuningProblem::Work& work);
    void drain() const;
    [[nodiscard]] std::string find_and_mend_damaged_input() const;
    [[nodiscard]] std::string find_wrong_output() const;
    [[nodiscard]] std::string find_fault_on_other_contents(const TuningProblem::Work& work);

    TuningQueue queue_;
    std::vector<Saved> in_place_;
    std::vector<Input> read_only_;
    std::vector<Output> outputs_;
    std::optional<Buffer> cache_filler_;
    bool is_put_back_ = false;
    bool idle_allowed_ = false;
    bool outputs_are_overwritten_ = false;  // Some candidate has made them all from other contents.
    bool by_wall_clock_ = false;
    // Whether runs can follow each other with nothing between. Empty until it is tried.
    std::optional<bool> may_repeat_;
};

}  // namespace yoke::detail
