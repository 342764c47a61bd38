// Finding the kernel's fastest shape.
#pragma once

#include "water.hpp"

#include <yoke/config.hpp>

namespace water {

/// The stored winner for tiles of this shape on the queue's device, after tuning if there is none.
yoke::Config tuned_config(const yoke::CommandQueue& queue, const yoke::Shape& shape);

}  // namespace water
