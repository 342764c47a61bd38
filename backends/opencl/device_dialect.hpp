// Learning from a device how its compiler can be given the dialect.
#pragma once

#include "opencl/device.hpp"
#include "opencl/dialect.hpp"

namespace yoke::opencl {

/// Throws InvalidArgument if YOKE_OPENCL_SUB_GROUP_SIZE is not one of several sizes that the device offers.
Dialect dialect_of(const Device& device);

}  // namespace yoke::opencl
