// Tuning problems that are written down in a file, in the T1 format.
#pragma once

#include <yoke/api.hpp>
#include <yoke/autotune.hpp>
#include <yoke/context.hpp>
#include <yoke/device.hpp>
#include <yoke/launch.hpp>
#include <yoke/program.hpp>
#include <yoke/search.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace yoke {
inline namespace v2 {

namespace detail {
struct ProblemFileState;
}

/// `tolerance` and `check` are part of the key under which a winner is stored.
struct ProblemFileOptions {
    /// As `yoke tune --tolerance`: holds every output to this, relative and absolute, whatever method the file names.
    std::optional<double> tolerance{};

    /// If false, as `yoke tune --no-check`: every candidate that runs is timed, whatever it writes.
    bool check = true;

    /// Hears of such things as a misspelt key. By default they go to standard error.
    std::function<void(const std::string&)> on_warning{};
};

/// A problem file and its kernel's source, read and checked. It needs no device until `tuning_problem`.
class YOKE_API ProblemFile {
public:
    /// Throws InvalidArgument, which gives the file, the key and the cause.
    explicit ProblemFile(const std::string& path, const ProblemFileOptions& options = {});

    /// Reads only the parameters and the conditions, so the kernel need not be there. Throws as the constructor does.
    [[nodiscard]] static SearchSpace load_space(const std::string& path, const ProblemFileOptions& options = {});

    /// The budget and the seed that the file asks for.
    [[nodiscard]] const SearchOptions& search_options() const noexcept;

    /// Whether the device compiles the kernel's language. It suits `default_device` as a filter.
    [[nodiscard]] bool runs_on(const DeviceInfo& device) const noexcept;

    /// The problem as `yoke tune` poses it, so `autotune` and `find_tuned` return the winner that the command stored.
    /// It allocates and fills the kernel's arguments, and waits for that. Throws InvalidArgument or OutOfMemory, or
    /// Unsupported if the device does not compile the language or lacks the symbols that the file names.
    [[nodiscard]] TuningProblem tuning_problem(const Context& context) const;

    struct Compiled {
        Program program;  ///< Its symbols have not been filled.
        Kernel kernel;
        Grid grid{{1}, {1}};
    };

    /// The kernel and its grid as the tuner has them for a configuration, to launch on your own arrays.
    /// Throws InvalidArgument for a configuration that is not in the space, CompileError, or Unsupported.
    [[nodiscard]] Compiled compile(const Context& context, const Config& config) const;

    struct Metric {
        std::string name;
        std::optional<double> value{};  ///< Empty if the trial failed, or the expression has no finite value for it.
    };

    /// The file's `Metrics` for a trial, in its order.
    [[nodiscard]] std::vector<Metric> metrics(const TuningTrial& trial) const;

private:
    detail::Shared<const detail::ProblemFileState> state_;
};

}  // namespace v2
}  // namespace yoke
