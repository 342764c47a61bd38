// Finding the fastest right configuration of some device work, and remembering it.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/config.hpp>
#include <yoke/device_array.hpp>
#include <yoke/queue.hpp>
#include <yoke/search.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace yoke {
inline namespace v2 {

/// A real passes if it is within `absolute + relative * |expected|`. Integers must be equal.
struct YOKE_API Tolerance {
    /// One that allows for sums of this dtype that are taken in another order.
    static Tolerance for_reordered_sums(DType dtype) noexcept;

    double relative = 1e-5;
    double absolute = 1e-8;
    bool equal_nan = false;  ///< Whether a NaN passes where one is expected. Otherwise none does.
};

/// An array that candidates write. With neither `expected` nor `accept`, it is compared with what the default
/// configuration writes, or else the first that works. A candidate that changes no output does not work.
struct TuningOutput {
    Array array;
    std::optional<Array> expected{};                     ///< In host memory.
    std::function<bool(const Array& on_host)> accept{};  ///< Is given a contiguous copy.
    Tolerance tolerance{};
};

/// Some device work, the ways to configure it, and how to tell that a way is right.
struct YOKE_API TuningProblem {
    /// Enqueues one run of a candidate. If it uses other queues too, or native calls, it is timed by the wall clock.
    using Work = std::function<void(CommandQueue&)>;

    std::string name{};
    int version = 1;       ///< Raise it when the work changes in a way that `source` does not show.
    std::string source{};  ///< Only its hash is kept.
    Config key{};          ///< The arguments on which the winner depends, such as sizes and dtypes.
    SearchSpace space{};
    std::optional<Config> default_config{};  ///< Tried first, and used when tuning is off and nothing is stored.

    /// Compiles a candidate, on several threads at once. If it throws, the candidate has failed.
    /// It must not tune this same problem.
    std::function<Work(const Config&)> prepare{};

    /// Before a candidate is checked, these are filled with NaN or junk, unless they are also in `in_place`.
    std::vector<TuningOutput> outputs{};

    /// Arrays that the work both reads and writes. They are restored before each run, and at the end.
    std::vector<Array> in_place{};

    /// Arrays that the work must leave as they are. A candidate that changes one is wrong, and the array is restored.
    std::vector<Array> read_only{};

    /// Lets short work be timed in batches despite `in_place`, if a second run turns out to change nothing more.
    bool allow_batches = false;

    /// What the winner has least of. A winner is stored for each.
    enum class Objective : std::uint8_t { time, energy };
    Objective objective = Objective::time;

    /// Runs `reference` once, expects of each output what it then holds, and restores the `in_place` arrays.
    /// Waits for all the context's queues. Throws what `reference` does.
    void expect_outputs_of(const Context& context, const Work& reference);

    /// Adds an output that must come out as these values, which are copied. Throws InvalidArgument.
    template <typename T>
    void expect(const DeviceArray<T>& array, std::type_identity_t<std::span<const T>> values,
                const Tolerance& tolerance = {}) {
        expect_values(array, values.data(), values.size(), tolerance);
    }

private:
    void expect_values(const Array& array, const void* values, std::size_t count, const Tolerance& tolerance);
};

/// What became of one candidate.
struct TuningTrial {
    enum class Status : std::uint8_t { ok, compile_failed, launch_failed, wrong, crashed, timed_out };

    Config config{};
    Status status = Status::ok;
    std::string message{};          ///< Why it failed.
    double seconds = 0;             ///< The median of `samples`, if the status is `ok`.
    std::vector<double> samples{};  ///< The device time of each run. A hopeless candidate has few.
    double compile_seconds = 0;
    double check_seconds = 0;
    double finished_after = 0;       ///< Seconds of tuning up to its end, over all the processes that took part.
    std::optional<double> joules{};  ///< For one run, if energy was measured.
};

/// "ok", "compile_failed" and so on.
YOKE_API std::string to_string(TuningTrial::Status status);

struct TuningResult {
    /// What the outputs were held against. Of several outputs' checks, this is the weakest.
    enum class Check : std::uint8_t { reference, default_config, first_working, unchecked };

    Config best{};
    double seconds = 0;  ///< The winner's time in the final round.
    Check check = Check::unchecked;
    std::size_t space_size = 0;
    std::vector<TuningTrial> trials{};  ///< In the order in which they ran.
    std::optional<double> joules{};     ///< The winner's, if energy was measured.
};

struct TuningProgress {
    enum class Stage : std::uint8_t { compiling, running, finished_trial, final_round };

    Stage stage;
    const Config& config;                    ///< The candidate in hand.
    const std::vector<TuningTrial>& trials;  ///< Those that have finished.
    double fraction;                         ///< Of the budget that is spent.
};

struct TuningOptions {
    SearchOptions search{};
    bool flush_cache = false;  ///< Empties the device's cache before each run, for work whose data is cold in real use.
    int threads = 0;           ///< For `prepare`. By default one for each core.
    bool afresh = false;       ///< Runs stored trials again, but for those that crashed or timed out.

    /// The status and message for a candidate that took an earlier process down: that one crashed while it ran, or it
    /// is the third to have been stopped there, as for a hang. If empty, the candidate runs again.
    std::optional<TuningTrial> if_interrupted =
        TuningTrial{.status = TuningTrial::Status::crashed, .message = "its process ended"};

    std::function<void(const TuningProgress&)> on_progress{};  ///< Called on the tuning thread.

    /// For a supervisor: the ID of a process that it saw crash or hang, whose candidate gets `if_interrupted` at once.
    std::optional<int> failed_process{};

    /// Also measures each candidate's energy, which takes half a second. A problem whose objective that is always does.
    /// The run throws Unsupported if the device does not tell it.
    bool measure_energy = false;
};

/// The stored winner, if there is one; otherwise it tunes, waiting for all the context's queues, and stores the winner.
/// YOKE_TUNE changes this. Throws InvalidArgument; Error if every candidate fails; or DeviceLost, naming the candidate.
YOKE_API Config autotune(const Context& context, const TuningProblem& problem, const TuningOptions& options = {});

/// The stored winner, or else the nearest that is in the problem's space. It compiles and runs nothing.
YOKE_API std::optional<Config> find_tuned(const Context& context, const TuningProblem& problem);

/// Tunes even if a winner is stored or YOKE_TUNE forbids it, and returns every trial. Stored trials count towards the
/// budget and do not run again, so this resumes a run that was cut short, or extends one.
/// Waits and throws as `autotune` does.
YOKE_API TuningResult tune(const Context& context, const TuningProblem& problem, const TuningOptions& options = {});

}  // namespace v2
}  // namespace yoke
