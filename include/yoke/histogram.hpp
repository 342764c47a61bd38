// Counting values into bins.
//
// Each call overwrites `dest`, whose extent is the count of bins, and does not wait. Values that are in no bin are left
// out, NaN among them. It throws InvalidArgument, having enqueued nothing, if an axis, shape or dtype does not fit, and
// Unsupported for float64 weights on a device with no 64-bit atomics.
#pragma once

#include <yoke/api.hpp>
#include <yoke/expression.hpp>
#include <yoke/queue.hpp>

#include <cstdint>
#include <optional>

namespace yoke {
inline namespace v2 {

struct HistogramOptions {
    double low = 0;  ///< The bins divide this range evenly, unless there are `edges`.
    double high = 0;
    std::optional<Expression> edges{};  ///< One more than there are bins. They must not fall.

    /// What each value adds in place of 1, in the dtype of `dest` and in no set order. They broadcast to the values.
    std::optional<Expression> weights{};

    /// Each line along it has its own bins, along that axis of `dest`. With none, all the values share them.
    std::optional<std::int64_t> axis{};
};

/// As in NumPy, a bin holds its lower edge, and the last holds its upper edge too.
YOKE_API void histogram(const CommandQueue& queue, const Expression& src, const Array& dest,
                        const HistogramOptions& options);

/// These are as for `histogram`.
struct BincountOptions {
    std::optional<Expression> weights{};
    std::optional<std::int64_t> axis{};
};

/// Counts integers, each in the bin of its own number.
YOKE_API void bincount(const CommandQueue& queue, const Expression& src, const Array& dest,
                       const BincountOptions& options = {});

}  // namespace v2
}  // namespace yoke
