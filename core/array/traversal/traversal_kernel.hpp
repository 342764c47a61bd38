// Compiling and launching the kernel that follows a traversal.
#pragma once

#include "array/traversal/traversal.hpp"

#include <yoke/context.hpp>
#include <yoke/queue.hpp>

#include <span>
#include <string>
#include <string_view>

namespace yoke::detail {

/// What a traversal does at each element, in the portable dialect. For a copy, `result` is just "element1".
struct TraversalBody {
    std::string kernel_name;
    std::string result;            ///< The value to store in array 0.
    std::string steps{};           ///< Statements before that. They have `element0`, `element1`... and `scalar0`...
    std::vector<DType> scalars{};  ///< The types of the numbers that each launch passes.
    bool reads_dest = false;       ///< Whether it uses `element0`.
    std::string_view functions{};  ///< Source that the steps may call.
};

/// The tunable choices. A `group` of 1 gives the form for a CPU.
struct TraversalConfig {
    std::int64_t group = 1;
    std::int64_t vectors = 1;  ///< Of 16 bytes, for each work-item.
    int index_bits = 32;
};

/// A traversal that stores into the first of some arrays. It refers to them, so they must outlive it.
class TraversalKernel {
public:
    /// The first array is not empty, and overlaps none of the others. Each is aligned to its elements.
    explicit TraversalKernel(std::span<const Array> arrays) : arrays_{arrays}, traversal_{arrays} {}

    /// The text of the kernel round the body, for the keys of tuned configurations.
    static std::string_view source();

    [[nodiscard]] const Traversal& traversal() const noexcept { return traversal_; }

    /// A good choice for a body that reads so many arrays. `largest_group` is a power of two.
    [[nodiscard]] TraversalConfig usual_config(const DeviceInfo& device, std::int64_t largest_group,
                                               std::size_t inputs) const;

    /// Equal for traversals that compile to the same kernel, given the same dtypes, body and configuration.
    [[nodiscard]] std::string variant() const;

    /// Those of a launch, without its scalars.
    [[nodiscard]] std::size_t argument_bytes() const noexcept;

    [[nodiscard]] Kernel compile(const Context& context, const TraversalConfig& config,
                                 const TraversalBody& body) const;

    void launch(const CommandQueue& queue, const Kernel& kernel, const TraversalConfig& config,
                std::span<const Argument> scalars) const;

    /// From here on, one vector of each input is enough to have in flight, and more would cost too many registers.
    static constexpr std::size_t many_inputs = 4;

private:
    [[nodiscard]] std::int64_t packs_each(const TraversalConfig& config) const;

    std::span<const Array> arrays_;
    Traversal traversal_;
};

}  // namespace yoke::detail
