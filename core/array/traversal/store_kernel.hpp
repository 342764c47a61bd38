// The host's side of store.kernel, which stores a value at every element of a traversal's first array.
#pragma once

#include "array/traversal/body.hpp"
#include "array/traversal/launch.hpp"
#include "array/traversal/traversal.hpp"

namespace yoke::detail {

/// The tunable choices. A `group` of 1 gives the form for a CPU.
struct StoreConfig {
    std::int64_t group = 1;
    std::int64_t vectors = 1;  ///< Of 16 bytes, for each work-item.
    int index_bits = 32;
};

class StoreKernel {
public:
    /// The first strand is not empty, and overlaps none of the others. Each is aligned to its elements.
    explicit StoreKernel(std::span<const Strand> strands) : traversal_{strands} {}

    /// The text of the kernel round the body, for the keys of tuned configurations.
    static std::string_view skeleton();

    [[nodiscard]] const Traversal& traversal() const noexcept { return traversal_; }

    /// A good choice for a body that reads so many arrays. `largest_group` is a power of two.
    [[nodiscard]] StoreConfig usual_config(const DeviceInfo& device, std::int64_t largest_group,
                                           std::size_t inputs) const;

    /// Equal for traversals that compile to the same kernel, given the same dtypes, body and configuration.
    [[nodiscard]] std::string variant() const;

    /// Of the arguments that a launch adds to its operands.
    [[nodiscard]] std::size_t own_argument_bytes() const noexcept;

    [[nodiscard]] KernelSource source(const StoreConfig& config, const TraversalBody& body) const;
    [[nodiscard]] TraversalLaunch launch(const StoreConfig& config) const;

    /// From here on, one vector of each input is enough to have in flight, and more would cost too many registers.
    static constexpr std::size_t many_inputs = 4;

private:
    [[nodiscard]] std::int64_t packs_each(const StoreConfig& config) const;

    Traversal traversal_;
};

}  // namespace yoke::detail
