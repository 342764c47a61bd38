// The kernels that Yoke compiles for its own calls.
#pragma once

#include <yoke/context.hpp>

#include <functional>
#include <string_view>

namespace yoke::detail {

/// As `Context::memoize`, but `trim` lets go of the kernel: a program may make new formulas without end.
Kernel own_kernel(const Context& context, std::string_view key, const std::function<Kernel()>& build);

}  // namespace yoke::detail
