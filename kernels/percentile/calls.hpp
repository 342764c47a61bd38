// Finding the values of given ranks in each line, in one of three ways by the lines' length.
#pragma once

#include "expression/promotion.hpp"
#include "lines/reading.hpp"
#include "support/builtin_call.hpp"

#include <optional>

namespace yoke::kernels {

/// A rank and the next, counted from the least value or from the greatest. NaN has no rank, and a line with fewer than
/// `needed` other values gives NaN.
struct RankPair {
    std::int64_t rank;
    std::int64_t needed;
    bool from_top = false;
};

/// Throws InvalidArgument for lines that are too long.
void check_selectable(std::string_view operation, std::int64_t length);

/// The call that finds a pair of ranks, or with none the five results of `percentile5`, among real values that have
/// been checked and are not empty. `dest` has a column for each line, and overlaps no operand. This enqueues whatever
/// must come first.
std::shared_ptr<const BuiltinCall> ranks_call(const CommandQueue& queue, const Expression& values, detail::AxisSet axes,
                                              const std::optional<RankPair>& pair, const Array& dest);

inline void select_ranks(const CommandQueue& queue, const Expression& values, detail::AxisSet axes,
                         const std::optional<RankPair>& pair, const Array& dest) {
    BuiltinCall::run_tunable(queue, ranks_call(queue, values, axes, pair, dest));
}

}  // namespace yoke::kernels
