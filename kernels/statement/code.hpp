// Writing a pass in the portable dialect.
#pragma once

#include "array/traversal/body.hpp"
#include "statement/pass.hpp"

namespace yoke::kernels {

detail::TraversalBody body_of(const Pass& pass);

/// The most that a kernel's State for this reduction takes. It is a power of two.
std::int64_t state_bytes(const Node& fold);

/// The type of a scalar's parameter. OpenCL has none of type bool, and few devices have float16.
DType parameter_type(DType scalar) noexcept;

}  // namespace yoke::kernels
