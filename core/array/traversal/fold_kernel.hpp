// The host's side of fold.kernel, which reduces the elements of a traversal.
#pragma once

#include "array/traversal/body.hpp"
#include "array/traversal/fold_traversal.hpp"
#include "array/traversal/launch.hpp"

namespace yoke::detail {

/// The tunable choices. fold.kernel describes the first four.
struct FoldConfig {
    std::int64_t group;
    std::int64_t team;
    std::int64_t items;
    std::int64_t columns = 1;
    std::int64_t waves = 1;  ///< The work-groups to make for each compute unit, if the steps are cut into segments.
    std::int64_t run = 0;    ///< For a CPU: a work-item takes this many neighbouring outputs, in place of a pack.
};

/// All that the list of configurations depends on. Its sizes are rounded up, mostly to powers of two, and capped where
/// they stop mattering.
struct FoldClass {
    bool along;
    bool staged;
    bool segmented;  ///< The outputs are too few to keep the device busy, so several work-groups share each.
    std::int64_t steps;
    std::int64_t outputs;
    std::int64_t layers;
    std::int64_t loaded_bytes;  ///< By one step.
    std::int64_t state_bytes;   ///< Of the accumulators that one step adds to.

    /// The default first. `largest_group` is a power of two.
    [[nodiscard]] std::vector<FoldConfig> configs(const DeviceInfo& device, std::int64_t largest_group) const;
};

class FoldKernel {
public:
    /// As for FoldTraversal. The destination overlaps no other strand, and each is aligned to its elements.
    FoldKernel(std::span<const Strand> strands, const FoldShape& shape) : traversal_{strands, shape} {}

    /// The text of the kernel round the body, for the keys of tuned configurations.
    static std::string_view skeleton();

    [[nodiscard]] FoldClass shape_class() const noexcept;

    /// Whether one team can keep all the steps of an output on the chip, so that going over them again is cheap.
    [[nodiscard]] bool fits_on_chip() const noexcept;

    /// Equal for traversals of one class that compile to the same kernel, given the same dtypes, body and
    /// configuration.
    [[nodiscard]] std::string variant() const;

    /// Of the arguments that a launch adds to its operands.
    [[nodiscard]] std::size_t own_argument_bytes() const noexcept;

    [[nodiscard]] KernelSource source(const FoldConfig& config, const TraversalBody& body) const;

    /// Throws Unsupported if the device would cut its loops short.
    [[nodiscard]] TraversalLaunch launch(const FoldConfig& config, const DeviceInfo& device) const;

private:
    FoldTraversal traversal_;
};

}  // namespace yoke::detail
