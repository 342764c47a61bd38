// The one job behind every reduction: a total for each of some strided runs of elements.
#pragma once

#include "reduce/fold.hpp"
#include "support/builtin_call.hpp"

#include <yoke/array.hpp>

#include <cstdint>
#include <memory>
#include <optional>

namespace yoke::kernels {

struct RunAxis {
    std::int64_t extent = 1;
    std::int64_t stride = 0;
};

struct Runs {
    /// The rows of a matrix.
    static Runs rows_of(const Array& matrix);

    [[nodiscard]] std::int64_t count() const noexcept { return planes.extent * across.extent; }

    Buffer buffer;
    std::int64_t offset = 0;
    RunAxis along{};
    RunAxis across{};
    RunAxis planes{};
    std::optional<Array> weights{};  ///< One for each step along the runs.
};

/// Picks the kernel for the layout. `dest` has one axis, and a total for each run. With no runs, the call cannot run.
std::shared_ptr<const BuiltinCall> totals_call(const Context& context, const Runs& runs, const Fold& fold,
                                               const Array& dest);

/// The two kernels. Only `along_call` takes planes, and only `across_call` weights.
std::shared_ptr<const BuiltinCall> along_call(const Context& context, const Runs& runs, const Fold& fold,
                                              const Array& dest);
std::shared_ptr<const BuiltinCall> across_call(const Context& context, const Runs& runs, const Fold& fold,
                                               const Array& dest);

/// The call's choices, with `dest` as the output that they must agree on.
TuningProblem totals_problem(const std::shared_ptr<const BuiltinCall>& call, const Array& dest);

/// Cuts a run into the fewest equal segments that are no longer than `longest`, each a multiple of `unit`.
struct Segments {
    Segments(std::int64_t length, std::int64_t longest, std::int64_t unit);

    std::int64_t span;
    std::int64_t count;
};

}  // namespace yoke::kernels
