// The source of a traversal's kernel: walk.kernel, what the caller wants done at each element, and a second half.
#pragma once

#include "array/traversal/itinerary.hpp"

#include <yoke/context.hpp>

#include <string>
#include <string_view>

namespace yoke::detail {

/// Some statements in the portable dialect, and then a value. They can use `element0`, `table0`, `scalar0` and so on.
struct Computation {
    std::string steps{};
    std::string value{};
};

/// What a traversal does at each element. For a copy, the value of `result` is just "element1".
struct TraversalBody {
    std::string kernel_name;
    Computation result;            ///< What to store in array 0.
    std::vector<DType> tables{};   ///< The types of the buffers that it indexes for itself.
    std::vector<DType> scalars{};  ///< The types of the numbers that each launch passes.
    bool reads_dest = false;       ///< Whether it uses `element0`.
    std::string functions{};       ///< Source that the steps may call.

    /// What each of a reduction's accumulators takes from an element. fold.kernel says what `functions` must define.
    std::vector<Computation> terms{};
};

struct KernelSource {
    /// The kernel is called `options.defines["NAME"]`.
    [[nodiscard]] Kernel compile(const Context& context) const;

    /// The same kernel, as a text that needs no defines.
    [[nodiscard]] std::string whole_text() const;

    std::string text;
    CompileOptions options;
};

/// How walk.kernel loads the arrays.
struct Packing {
    std::size_t rank;
    int index_bits;
    std::int64_t group;
    std::int64_t pack;   ///< In elements. 0 for a CPU's long runs.
    std::int64_t packs;  ///< For each work-item.
    std::int64_t depth = 1;
};

/// The first `walked` courses are loaded in packs, and those that are left are for `second_half` to read. Counters
/// come last.
KernelSource traversal_source(const TraversalBody& body, std::span<const Course> courses, std::size_t walked,
                              const Packing& packing, std::string_view second_half);

/// Equal for courses that give the same source, if their dtypes are equal.
std::string variant_of(std::span<const Course> courses, std::initializer_list<std::int64_t> small_numbers);

}  // namespace yoke::detail
