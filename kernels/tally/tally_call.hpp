// The kernel behind histograms and scatters.
#pragma once

#include "lines/reading.hpp"

#include <optional>

namespace yoke::kernels {

/// The edges of some bins, which are dense and of the values' dtype. A value `x` is within `margin` bins of
/// `(x - edges[0]) * scale`.
struct BinEdges {
    Array edges;
    double scale;
    double margin;
};

struct Tally {
    enum class Effect : std::uint8_t { overwrites, adds, puts };

    /// A row of bins for each line, which overlaps nothing that is read. Unless it `puts`, its dtype is a `total_type`.
    Array totals;
    Effect effect;
    std::optional<BinEdges> edges{};  ///< With none, a value is its bin's number.
};

/// The dtype in which atomics add up such weights. Throws Unsupported if the device cannot.
DType total_type(std::string_view operation, const DeviceInfo& device, DType weight);

/// The reading has a `value`, and perhaps a `weight` of the totals' dtype. It sweeps.
void tally(const CommandQueue& queue, Reading reading, Tally wanted);

}  // namespace yoke::kernels
