// The three ways to do percentile5, by the length and number of the rows.
#pragma once

#include "support/builtin_call.hpp"

#include <yoke/array.hpp>

#include <memory>

namespace yoke::kernels {

/// `src` is not empty, and `dest` is another buffer's.
std::shared_ptr<const BuiltinCall> summary_call(const Context& context, const Array& src, const Array& dest);

}  // namespace yoke::kernels
