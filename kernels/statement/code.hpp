// Writing a pass in the portable dialect.
#pragma once

#include "array/traversal/body.hpp"
#include "statement/pass.hpp"

namespace yoke::kernels {

detail::TraversalBody body_of(const Pass& pass);

/// How a scan combines its values.
struct Combination {
    Fold fold;
    DType dtype;
};

/// For a pass whose root is a Bundle: the steps end by declaring its operands under these names. A combination defines
/// `State0`, `identity0` and `combine0`, as for a reduction.
detail::TraversalBody body_of(const Pass& pass, std::span<const char* const> names,
                              const std::optional<Combination>& combination);

/// The most that a kernel's State for this reduction takes. It is a power of two.
std::int64_t state_bytes(const Node& fold);

/// The type of a scalar's parameter. OpenCL has none of type bool, and few devices have float16.
DType parameter_type(DType scalar) noexcept;

}  // namespace yoke::kernels
