// The one job behind every reduction: a total for each of some strided runs of elements.
#pragma once

#include "reduce/fold.hpp"
#include "support/plan.hpp"

#include <yoke/array.hpp>

#include <cstdint>
#include <memory>
#include <optional>

namespace yoke::kernels {

struct Axis {
    std::int64_t extent = 1;
    std::int64_t stride = 0;
};

struct Runs {
    /// The rows of a matrix.
    static Runs rows_of(const Array& matrix);

    [[nodiscard]] std::int64_t count() const noexcept { return planes.extent * across.extent; }

    Buffer buffer;
    std::int64_t offset = 0;
    Axis along{};
    Axis across{};
    Axis planes{};
    std::optional<Array> weights{};  ///< One for each step along the runs.
};

/// Picks the kernel for the layout. `dest` has one axis, and a total for each run. With no runs, the plan cannot run.
std::shared_ptr<const Plan> plan_totals(const Context& context, const Runs& runs, const Fold& fold, const Array& dest);

/// The two kernels. Only `plan_along` takes planes, and only `plan_across` weights.
std::shared_ptr<const Plan> plan_along(const Context& context, const Runs& runs, const Fold& fold, const Array& dest);
std::shared_ptr<const Plan> plan_across(const Context& context, const Runs& runs, const Fold& fold, const Array& dest);

/// The plan's choices, with `dest` as the output that they must agree on.
TuningProblem totals_problem(const std::shared_ptr<const Plan>& plan, const Array& dest);

/// Cuts a run into the fewest equal segments that are no longer than `longest`, each a multiple of `unit`.
struct Segments {
    Segments(std::int64_t length, std::int64_t longest, std::int64_t unit);

    std::int64_t span;
    std::int64_t count;
};

}  // namespace yoke::kernels
