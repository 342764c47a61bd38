// The three ways to do percentile5, by the length and number of the rows.
#pragma once

#include "support/plan.hpp"

#include <yoke/array.hpp>

#include <memory>

namespace yoke::kernels {

/// `src` is not empty, and `dest` is another buffer's.
std::shared_ptr<const Plan> plan_summary(const Context& context, const Array& src, const Array& dest);

}  // namespace yoke::kernels
